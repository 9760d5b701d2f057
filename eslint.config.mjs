import js from "@eslint/js";
import globals from "globals";

const joinable = "cmake/embed_pages.cmake joins these modules, and can join only plain named imports and exports";
const asText = "Text from a clip must stay text";

export default [
  { ignores: ["build*/", ".venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["data/preview/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportExpression", message: joinable },
        { selector: "ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier", message: joinable },
        { selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]", message: asText },
      ],
    },
  },
  { files: ["**/*.{cjs,mjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
