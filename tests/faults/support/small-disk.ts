import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, truncateSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// The mount is seen only inside the holder's own namespace, and from outside through /proc. It ends with the holder.
const MOUNT = 'mount -t tmpfs -o size=400m tmpfs "$0" && : > "$0/ballast" && echo && cat';
const HOLDER = ["--map-root-user", "--mount", "sh", "-c", MOUNT, tmpdir()];

/** It takes Linux with user namespaces. */
export const HAS_SMALL_DISKS = spawnSync("unshare", HOLDER).status === 0;

/** A real file system that the test can fill. Only its owner can make files in it. */
export async function mountSmallDisk({ onTestFinished }, owner = {}) {
  const holder = spawn("unshare", HOLDER, owner);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  const folder = join("/proc", String(holder.pid), "root", tmpdir());
  const ballast = join(folder, "ballast");
  return {
    folder,
    fill() {
      const file = openSync(ballast, "r+");
      try {
        for (const block = Buffer.alloc(1 << 20); ;) writeSync(file, block);
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      } finally {
        closeSync(file);
      }
    },
    free: () => truncateSync(ballast),
  };
}
