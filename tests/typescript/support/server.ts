// Real servers, built by cargo.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { binary } from "./tool.js";

export interface Server {
  baseUrl: string;
  stop: () => void;
}

/** Starts the gallery, which prints its base URL and serves until its input is closed. */
export async function startGallery(): Promise<Server> {
  const path = binary("gallery", "CALLSPEC_GALLERY_BIN");
  const child = spawn(path, { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  for await (const baseUrl of createInterface(child.stdout)) {
    return { baseUrl, stop: () => child.stdin.end() };
  }
  throw new Error(`${path} ended before it gave its URL`);
}
