// Runs the `main` of a WebAssembly module that imports nothing. A panic in it is a trap.

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
