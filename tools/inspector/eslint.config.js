import js from "@eslint/js";
import globals from "globals";

// Paths are from the top of the repository, where ./lint runs ESLint.
export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["tools/inspector/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // A chart's text must never be read as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["tests/inspector/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
