// Exits unless this Node.js satisfies `engines` in package.json. It uses only syntax that old versions can parse.
const REQUIRED_MAJOR_VERSION = 26;

if (parseInt(process.versions.node, 10) < REQUIRED_MAJOR_VERSION) {
  console.error(`Countersign requires Node.js ${REQUIRED_MAJOR_VERSION} or later, but found ${process.versions.node}.`);
  // Status 2 also makes a coding agent block the tool call whose hook this is.
  process.exit(2);
}
