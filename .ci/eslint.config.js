// The rules for the scripts of the HTML report.
"use strict";

const js = require("@eslint/js");

module.exports = [js.configs.recommended, {
  languageOptions: {sourceType: "script", ecmaVersion: 2021},
  rules: {
    // The scripts share one global scope, whose names TypeScript checks.
    "no-undef": "off",
    "no-unused-vars": ["error", {vars: "local"}],
    "eqeqeq": "error",
    "prefer-const": "error",
    "strict": ["error", "global"],
    // Users' text must never be parsed as markup.
    "no-restricted-properties": ["error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({property}))],
  },
}];
