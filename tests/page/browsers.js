// Starts the browsers that are installed, with no way to reach the network.

import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

/** The path in the environment's `variable`, or else that of the first of the `commands` that is installed. */
function executable(variable, ...commands) {
  const search = commands.map((command) => `command -v ${command}`).join(" || ");
  const path = process.env[variable] ?? execFileSync("sh", ["-c", `${search} || true`], { encoding: "utf8" }).trim();
  if (!path) throw new Error(`${commands[0]} is not on the path; install it, or set ${variable}`);
  return path;
}

export const BROWSERS = {
  chromium: () =>
    puppeteer.launch({
      executablePath: executable("CHROMIUM", "chromium", "google-chrome"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        // Chromium has no sandbox for root.
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    }),
  firefox: () =>
    puppeteer.launch({
      browser: "firefox",
      executablePath: executable("FIREFOX", "firefox", "firefox-esr"),
      extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0, "network.connectivity-service.enabled": false },
    }),
};
