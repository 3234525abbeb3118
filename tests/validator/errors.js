// Print the codes of the errors that the Khronos validator finds in one file.
const fs = require("fs");
const path = require("path");

const file = process.argv[2];
const read = (name) => new Uint8Array(fs.readFileSync(name));
const beside = async (uri) => read(path.join(path.dirname(file), decodeURIComponent(uri)));
require("gltf-validator")
  .validateBytes(read(file), { maxIssues: 0, externalResourceFunction: beside })
  .then(({ issues }) => issues.messages.filter((each) => each.severity === 0))
  .then((errors) => console.log(JSON.stringify(errors.map((each) => each.code).sort())));
