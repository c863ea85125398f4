import js from "@eslint/js";

const AS_TEXT = "The program's text must stay text: use dom.js.";

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the globals, and finds these.
      "no-undef": "off",
      eqeqeq: "error",
      "no-eval": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
          property,
          message: AS_TEXT,
        })),
      ],
    },
  },
];
