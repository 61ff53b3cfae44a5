import type { Dialect } from "./invocation";

/** PowerShell's common built-in aliases, by cmdlet. */
const ALIASES_BY_CMDLET = {
  "add-content": "ac",
  "clear-content": "clc",
  "clear-history": "clhy",
  "clear-host": "clear cls",
  "clear-item": "cli",
  "clear-itemproperty": "clp",
  "clear-variable": "clv",
  "compare-object": "compare diff",
  "convert-path": "cvpa",
  "copy-item": "copy cp cpi",
  "copy-itemproperty": "cpp",
  "enter-pssession": "etsn",
  "export-alias": "epal",
  "export-csv": "epcsv",
  "foreach-object": "% foreach",
  "format-hex": "fhx",
  "format-list": "fl",
  "format-table": "ft",
  "format-wide": "fw",
  "get-alias": "gal",
  "get-childitem": "dir gci ls",
  "get-clipboard": "gcb",
  "get-command": "gcm",
  "get-content": "cat gc type",
  "get-history": "ghy h history",
  "get-item": "gi",
  "get-itemproperty": "gp",
  "get-itempropertyvalue": "gpv",
  "get-job": "gjb",
  "get-location": "gl pwd",
  "get-member": "gm",
  "get-module": "gmo",
  "get-process": "gps ps",
  "get-psdrive": "gdr",
  "get-service": "gsv",
  "get-unique": "gu",
  "get-variable": "gv",
  "get-wmiobject": "gwmi",
  "group-object": "group",
  "import-alias": "ipal",
  "import-csv": "ipcsv",
  "import-module": "ipmo",
  "invoke-cimmethod": "icim",
  "invoke-command": "icm",
  "invoke-expression": "iex",
  "invoke-history": "ihy r",
  "invoke-item": "ii",
  "invoke-restmethod": "irm",
  "invoke-webrequest": "iwr",
  "invoke-wmimethod": "iwmi",
  "measure-object": "measure",
  "move-item": "mi move mv",
  "move-itemproperty": "mp",
  "new-alias": "nal",
  "new-item": "ni",
  "new-module": "nmo",
  "new-psdrive": "ndr",
  "new-pssession": "nsn",
  "new-variable": "nv",
  "out-host": "oh",
  "pop-location": "popd",
  "push-location": "pushd",
  "receive-job": "rcjb",
  "remove-item": "del erase rd ri rm rmdir",
  "remove-itemproperty": "rp",
  "remove-job": "rjb",
  "remove-module": "rmo",
  "remove-psdrive": "rdr",
  "remove-pssession": "rsn",
  "remove-variable": "rv",
  "rename-item": "ren rni",
  "rename-itemproperty": "rnp",
  "resolve-path": "rvpa",
  "select-object": "select",
  "select-string": "sls",
  "set-alias": "sal",
  "set-clipboard": "scb",
  "set-item": "si",
  "set-itemproperty": "sp",
  "set-location": "cd chdir sl",
  "set-variable": "set sv",
  "sort-object": "sort",
  "start-job": "sajb",
  "start-process": "saps start",
  "start-service": "sasv",
  "start-sleep": "sleep",
  "stop-job": "spjb",
  "stop-process": "kill spps",
  "stop-service": "spsv",
  "tee-object": "tee",
  "wait-job": "wjb",
  "where-object": "? where",
  "write-output": "echo write",
};
const ALIASES = new Map(
  Object.entries(ALIASES_BY_CMDLET).flatMap(([cmdlet, aliases]) => aliases.split(" ").map((alias) => [alias, cmdlet])),
);
/** These may run the cmdlet but are not equal to it: each is another program in version 7, or fixes a parameter. */
const PARTIAL_ALIASES = new Map([
  ["curl", "invoke-webrequest"],
  ["wget", "invoke-webrequest"],
  ["sc", "set-content"],
  ["md", "new-item"],
  ["mkdir", "new-item"],
]);
const CMDLET_NAME =
  /^(add|clear|compare|compress|connect|convert\w*|copy|disable|disconnect|enable|enter|expand|export|find|foreach|format|get|grant|group|import|install|invoke|join|measure|mount|move|new|out|pop|publish|push|read|receive|register|remove|rename|reset|resolve|restart|restore|revoke|save|select|send|set|sort|split|start|stop|tee|test|unblock|uninstall|unregister|update|wait|where|write)-\w+$/;

export function isCmdletName(name: string): boolean {
  return CMDLET_NAME.test(name);
}

/** Equal for two words only if both run the same command. A directory and an extension count. */
export function getExactName(word: string, dialect: Dialect): string {
  if (dialect === "bash") return word;
  const name = word.toLowerCase().replaceAll("\\", "/");
  return ALIASES.get(name) ?? name;
}

/**
 * The programs that `word` may run, by base name. In PowerShell, `rm` is `Remove-Item` on Windows and the program
 * `rm` elsewhere.
 */
export function listProgramNames(word: string, dialect: Dialect): string[] {
  if (dialect === "bash") return [word.slice(word.lastIndexOf("/") + 1).replace(/\.exe$/, "")];
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  const cmdlet = ALIASES.get(name) ?? PARTIAL_ALIASES.get(name);
  return cmdlet ? [cmdlet, name] : [name.replace(/\.(exe|com|cmd|bat|ps1)$/, "")];
}
