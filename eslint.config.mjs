import nextVitals from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const tests = ["**/*.test.{ts,tsx}", "**/testing/**", "tests/**", "e2e/**"];
const impure = "Pure modules read no clock, randomness, environment or I/O: take it as an argument.";

export default defineConfig([
  globalIgnores([".next", "dist", "test-results", "lib/server/db/generated", "**/*.generated.*", "next-env.d.ts"]),
  { files: ["{app,components}/**"], extends: [nextVitals] },
  typescript.configs.recommended,
  { rules: { eqeqeq: "error", "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  {
    files: tests,
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: "fc.assert returns a promise. Await it, or a failing property will not fail its test.",
        },
      ],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: tests,
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-imports": ["error", { disallowTypeAnnotations: false }],
    },
  },
  {
    files: ["lib/{json,policy,approval,evidence,contracts,loop}/**"],
    ignores: tests,
    rules: {
      "no-restricted-globals": [
        "error",
        ...["process", "Buffer", "crypto", "fetch", "performance", "setTimeout", "console"].map((name) => ({
          name,
          message: impure,
        })),
      ],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now", message: impure },
        { object: "Math", property: "random", message: impure },
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message: impure },
      ],
    },
  },
  {
    files: ["{app,lib}/**"],
    ignores: ["lib/server/log/**", ...tests, "lib/{json,policy,approval,evidence,contracts,loop}/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "MemberExpression[object.property.name=/^log(Head|Batch|Entry)$/][property.name=/^(create|update|upsert|delete)/]",
          message: "Only lib/server/log writes log tables.",
        },
        {
          selector: "TemplateElement[value.raw=/(INSERT INTO|UPDATE|DELETE FROM) log_/]",
          message: "Only lib/server/log writes log tables.",
        },
      ],
    },
  },
]);
