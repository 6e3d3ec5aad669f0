// `npm run pack`: puts the tarballs in tarballs/ and prints their paths.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../bootstrap/prepare.js";
import { pack } from "./pack.ts";

const folder = join(root, "tarballs");
rmSync(folder, { recursive: true, force: true });
for (const { path } of pack(folder)) console.log(path);
