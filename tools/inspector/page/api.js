// Requests to the server.

/** The server understood a request and turned it down. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options) {
  const response = await fetch(`/api/${path}`, options);
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/**
 * @param {string} name
 * @param {Record<string, number>} parameters
 */
export function get(name, parameters = {}) {
  const query = Object.entries(parameters).map(([key, value]) => `${key}=${value}`);
  return request(`${name}?${query.join("&")}`);
}

/**
 * @param {string} name
 * @param {string} body
 */
export function post(name, body = "") {
  return request(name, { method: "POST", body });
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Refusal ? error.message : "The inspector's server does not answer.";
}
