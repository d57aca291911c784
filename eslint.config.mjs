// ESLint's rules for all the JavaScript. `make lint-js` runs it.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", { code: 100 }] } },
  { ignores: ["analysis/profiler/page/**"], languageOptions: { globals: globals.node } },
  {
    files: ["analysis/profiler/page/*.js", "{bench,test/tools/profile,test/hosts/web}/**/*.mjs"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
];
