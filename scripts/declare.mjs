// Writes the SDK's type declarations, with imports that resolve outside this repository.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, posix, relative, sep } from "node:path";
import ts from "typescript";

const outDir = "dist/types";
const entries = [
  "lib/sdk/index.ts",
  "lib/sdk/loop.ts",
  ...readdirSync("lib/sdk/adapters").map((name) => `lib/sdk/adapters/${name}`),
];
const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
const only = { noEmit: false, incremental: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
const program = ts.createProgram(entries, { ...options, ...only, rootDir: ".", outDir });

function portable(specifier, file) {
  const folder = relative(outDir, dirname(file)).replaceAll(sep, "/");
  return `${specifier.startsWith("@/") ? `./${posix.relative(folder, specifier.slice(2))}` : specifier}.js`;
}

const { diagnostics } = program.emit(undefined, (file, text) => {
  mkdirSync(dirname(file), { recursive: true });
  const ownImport = /(?<=from "|import\(")(@\/|\.\.?\/)[^"]+/g;
  writeFileSync(
    file,
    text.replace(ownImport, (specifier) => portable(specifier, file)),
  );
});
for (const { messageText } of diagnostics) console.error(ts.flattenDiagnosticMessageText(messageText, "\n"));
process.exitCode = diagnostics.length > 0 ? 1 : 0;
