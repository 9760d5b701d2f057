// Prints, as JSON, the code of each error that the Khronos validator finds in a GLB file.

const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const ERROR = 0;

/** @param {{issues: {messages: {severity: number, code: string}[]}}} report */
function printErrors(report) {
  const errors = report.issues.messages.filter((message) => message.severity === ERROR);
  console.log(JSON.stringify(errors.map((message) => message.code)));
}

validateBytes(new Uint8Array(readFileSync(process.argv[2])), { maxIssues: 0 }).then(printErrors);
