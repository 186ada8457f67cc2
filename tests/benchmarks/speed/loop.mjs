// Follows the client in one module. Reads [name, spec, payload] steps, and prints each name's seconds.
import { readFileSync } from "node:fs";

const spent = {};
for (const [name, spec, payload] of JSON.parse(readFileSync(0, "utf8"))) {
  const began = performance.now();
  const reply = await askTezgah(spec, payload);
  (spent[name] ??= []).push((performance.now() - began) / 1000);
  if (JSON.stringify(reply).includes("was skipped")) throw new Error(JSON.stringify(reply));
}
console.log(JSON.stringify(spent));
