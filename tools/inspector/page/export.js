// The dialog that shows what happened as a scenario.

import { get, reasonOf } from "./api.js";
import { byId } from "./dom.js";

/** @import {Moment} from "./recording.js" */

/** A longer scenario is only for download, as laying it out would stall the page. */
const mostShown = 100_000;

/**
 * @param {Moment} moment The last to include.
 * @param {string} name The file that is being inspected.
 */
export async function exportScenario({ chart, records }, name) {
  const preview = byId("scenario");
  const link = /** @type {HTMLAnchorElement} */ (byId("download"));
  preview.textContent = "Replaying the recording…";
  link.hidden = true;
  /** @type {HTMLDialogElement} */ (byId("export-dialog")).showModal();
  try {
    const text = await (
      await get("scenario", { generation: chart.address.generation, records })
    ).text();
    preview.textContent =
      text.length > mostShown ? `${text.slice(0, mostShown)}…\n\nThe download has the rest.` : text;
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    link.download = `${name.replace(/\.[^.]*$/, "")}.scenario`;
    link.hidden = false;
  } catch (error) {
    preview.textContent = reasonOf(error);
  }
}
