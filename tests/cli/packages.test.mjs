// The .deb and the tarball, made from the build folder and unpacked.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { SMALL, SMALL_TIMES } from "./events.mjs";
import { built, IS_SANITIZED } from "./recorder.mjs";
import { runProgram, succeeded, timesOf, writeFolder, writeTrace } from "./weft.mjs";

const PACKAGED = {
  skip:
    (IS_SANITIZED && "a package has no sanitizers") ||
    (!existsSync("/etc/debian_version") && "packages are made on Debian and its relatives"),
};

const call = (program, words, options) => succeeded(runProgram(program, words, options));
const filesIn = (folder) => call("find", [folder, "!", "-type", "d", "-printf", "%P\n"]);

function pack(generator, extension) {
  const folder = writeFolder();
  call("cpack", ["--config", built("CPackConfig.cmake"), "-G", generator, "-B", folder]);
  const name = readdirSync(folder).find((one) => one.endsWith(extension));
  return join(folder, name);
}

function assertWhole(prefix, zshFolder) {
  const trace = writeTrace(gzipSync(JSON.stringify(SMALL)), "trace.json.gz");
  const answer = call(join(prefix, "bin/weft"), ["top", trace, "--format", "json"]);
  assert.deepEqual(timesOf(JSON.parse(answer)), SMALL_TIMES);
  for (const file of [
    "include/weft/weft.h",
    "include/weft/analysis.h",
    "share/man/man1/weft.1.gz",
    "share/bash-completion/completions/weft",
    `share/zsh/${zshFolder}/_weft`,
    "share/fish/vendor_completions.d/weft.fish",
    "share/doc/weft/LICENSE",
    "share/doc/weft/licences/preact",
    "share/doc/weft/docs/install.md",
  ]) {
    assert.ok(existsSync(join(prefix, file)), `${file} is missing`);
  }
  for (const name of [
    /libweft-analysis\.a$/m,
    /libweft-analysis\.so\.0$/m,
    /weft-analysis\.pc$/m,
  ]) {
    assert.match(filesIn(prefix), name);
  }
  assert.doesNotMatch(filesIn(prefix), /^(bin|lib)\/.*\b(lib)?(mpi|cuda|cupti)/m);
}

test("the .deb depends on weft's libraries, and on neither MPI nor CUDA", PACKAGED, () => {
  const deb = pack("DEB", ".deb");
  const depends = call("dpkg-deb", ["--field", deb, "Depends"]);
  for (const name of "c isal zstd archive utf8proc sqlite md microhttpd csv".split(" ")) {
    assert.match(depends, new RegExp(`(^|, )lib${name}\\d`));
  }
  assert.doesNotMatch(depends, /mpi|cuda|cupti|nvidia|node|-dev/);
  const root = writeFolder();
  call("dpkg-deb", ["--extract", deb, root]);
  assertWhole(join(root, "usr"), "vendor-completions");
});

test("the tarball", PACKAGED, async (parent) => {
  const folder = writeFolder();
  const tarball = pack("TGZ", ".tar.gz");
  call("tar", ["-xf", tarball, "-C", folder]);
  const prefix = join(folder, "moved elsewhere");
  renameSync(join(folder, basename(tarball, ".tar.gz")), prefix);
  const link = join(writeFolder(), "weft");
  symlinkSync(join(prefix, "bin/weft"), link);

  await parent.test("works wherever it is put", () => assertWhole(prefix, "site-functions"));

  // A recorded shell can see what its parent, weft, has mapped.
  await parent.test("maps none of the system's libraries, even through a link", () => {
    const { stdout } = runProgram(link, ["record", "--", "sh", "-c", "cat /proc/$PPID/maps"]);
    const libraries = stdout.match(/ \/.*\.so\b.*/g).map((path) => path.trim());
    assert.ok(libraries.includes(join(prefix, "lib/weft/libc.so.6")));
    assert.deepEqual(
      libraries.filter((path) => !path.startsWith(prefix)),
      [],
    );
  });

  await parent.test("leaves a recorded program the system's libraries", () => {
    const { stdout } = runProgram(link, ["record", "--", "cat", "/proc/self/maps"]);
    assert.match(stdout, /libc\.so/);
    assert.ok(!stdout.includes(prefix));
  });

  await parent.test("carries the licence and names the source of each library", () => {
    const licences = join(prefix, "share/doc/weft/licences");
    const sources = readFileSync(join(licences, "SOURCES"), "utf8");
    const libraries = readdirSync(join(prefix, "lib/weft")).filter((name) => name.includes(".so"));
    const owners = call("dpkg-query", ["--search", ...libraries.map((name) => `*-gnu/${name}`)]);
    const lines = owners.split("\n").filter((line) => / (\/usr)?\/lib\//.test(line));
    assert.ok(lines.length >= libraries.length);
    for (const [owner] of lines.map((line) => line.split(":"))) {
      assert.match(readFileSync(join(licences, owner), "utf8"), /copyright/i);
      assert.ok(sources.includes(`\n${owner} `), `${owner} has no source`);
    }
    assert.match(readFileSync(join(licences, "common-licenses/LGPL-2.1"), "utf8"), /LESSER/);
  });
});
