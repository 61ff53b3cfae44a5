// Prints the SQL that prisma/migrations lacks to match prisma/schema.prisma, and exits 1 if there is any.
// It uses Prisma's WebAssembly engine and a database in memory, so it downloads nothing.
import { readdirSync, readFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";

const wasm = readFileSync("node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm");
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings } as never);
const loaded = bindings as unknown as { __wbg_set_wasm(exports: unknown): void; SchemaEngine: typeof SchemaEngine };
loaded.__wbg_set_wasm(instance.exports);
(instance.exports.__wbindgen_start as () => void)();

const database = await PGlite.create();
for (const name of readdirSync("prisma/migrations").sort()) {
  if (/^\d+_/.test(name)) await database.exec(readFileSync(`prisma/migrations/${name}/migration.sql`, "utf8"));
}

const path = "prisma/schema.prisma";
const content = readFileSync(path, "utf8");
const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database) as never);
const engine = await loaded.SchemaEngine.new({ datamodels: [[path, content]] }, () => {}, adapter as never);
const { exitCode, stdout } = await engine.diff({
  from: { tag: "schemaDatasource", files: [{ path, content }], configDir: "prisma" },
  to: { tag: "schemaDatamodel", files: [{ path, content }] },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});
await database.close();
if (exitCode === 0) console.error("The migrations match the schema.");
else console.log(stdout);
process.exitCode = exitCode === 0 ? 0 : 1;
