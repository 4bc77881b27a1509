// Writes `dist`, which is committed so that building Refrain needs no Node.js. With an argument, writes there instead.

import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { build } from "esbuild";

const outdir = argv[2] ?? "dist";

const { metafile } = await build({
  entryPoints: ["src/main.ts", "src/main.css"],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  lineLimit: 400,
  banner: { js: "/* Built from ../src. For the libraries in it, see licences.txt. */" },
  metafile: true,
});

const libraries = Object.keys(metafile.inputs).flatMap(
  (path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
);
const notices = [...new Set(libraries)].sort().map((name) => {
  const licence = readFileSync(`node_modules/${name}/LICENSE`, "utf8");
  return `==== ${name}\n\n${licence.trim()}\n`;
});
writeFileSync(`${outdir}/licences.txt`, ["The playground's page includes these libraries.\n", ...notices].join("\n"));
