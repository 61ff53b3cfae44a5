const forbid = (name, from, to) => ({ name, severity: "error", from, to });
const pure = "^lib/(json|policy|approval|evidence|contracts|loop)/";

const config = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } }),
    forbid("json-is-the-bottom", { path: "^lib/json/" }, { path: "^(app|components|lib/(?!json/))" }),
    forbid("pure-imports-pure", { path: pure }, { path: "^(app|components|lib)/", pathNot: pure }),
    forbid("pure-needs-no-node", { path: pure, pathNot: "\\.node\\.ts$" }, { dependencyTypes: ["core"] }),
    forbid(
      "clients-import-no-server",
      { path: "^(components|lib/(sdk|mcp|hooks))/" },
      { path: "^(app|lib/(server|cli))/" },
    ),
    forbid("lib-imports-no-pages", { path: "^lib/" }, { path: "^(app|components)/" }),
    forbid("server-imports-no-cli", { path: "^(app|lib/server)/" }, { path: "^lib/cli/" }),
    forbid("front-doors-call-services", { path: "^(app|lib/server/http)/" }, { path: "^lib/server/(db|log)/" }),
    forbid("services-have-no-front-door", { path: "^lib/server/services/" }, { path: "^lib/server/(http|jobs)/" }),
    forbid(
      "storage-calls-no-service",
      { path: "^lib/server/(db|log)/" },
      { path: "^lib/server/(services|http|auth|jobs)/" },
    ),
    forbid("database-knows-no-log", { path: "^lib/server/db/" }, { path: "^lib/server/log/" }),
  ],
  options: {
    doNotFollow: { path: "node_modules|/generated/" },
    exclude: { path: "\\.test\\.tsx?$|/testing/" },
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
  },
};

export default config;
