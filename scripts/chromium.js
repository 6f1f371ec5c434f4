// How tests and benchmarks start Chromium: the one on PATH, or else Playwright's own.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const candidates = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "chromium"));

export const launchOptions = { executablePath: candidates.find(existsSync) };
