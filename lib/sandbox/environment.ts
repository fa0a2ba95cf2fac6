import { carriesLogin } from "../base/secrets.ts";
import { type Os, pathsOf } from "../base/system.ts";

/** What programs need to start at all. */
const BASICS = [
  "PATH",
  "LANG",
  "LC_ALL",
  "LC_CTYPE",
  "TZ",
  "USER",
  "LOGNAME",
  "PATHEXT",
  "SystemRoot",
  "SystemDrive",
  "ComSpec",
];

/** Windows programs find Git, PowerShell and the processor by these. */
const WINDOWS_BASICS = [
  "windir",
  "ProgramFiles",
  "ProgramFiles(x86)",
  "ProgramW6432",
  "ProgramData",
  "OS",
  "PROCESSOR_ARCHITECTURE",
  "NUMBER_OF_PROCESSORS",
  "USERNAME",
];

export const PROXY_VARIABLES: readonly string[] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"]
  .flatMap((name) => [name, name.toLowerCase()]);

const CERTIFICATES = [
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "NODE_EXTRA_CA_CERTS",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "DENO_CERT",
];

/** In an empty home these tools would look for updates, and the plugin would get the blame. */
const NO_UPDATE_CHECKS = {
  DENO_NO_UPDATE_CHECK: "1",
  NPM_CONFIG_UPDATE_NOTIFIER: "false",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
};

const LOOPBACK = "127.0.0.1,localhost,::1";

/** The named variables of lab's own environment, less any value that holds a login. */
export function inherit(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => {
    const value = Deno.env.get(name);
    return value === undefined || carriesLogin(value) ? [] : [[name, value]];
  }));
}

/** The user's proxy variables that `inherit` withholds. */
export function droppedProxies(): string[] {
  return PROXY_VARIABLES.filter((name) => carriesLogin(Deno.env.get(name) ?? ""));
}

/** An environment in which every per-user location lies in `home` or `tmp`. */
export function isolatedEnvironment(
  home: string,
  tmp: string,
  os: Os = Deno.build.os,
): Record<string, string> {
  const windows = os === "windows" ? { ...inherit(WINDOWS_BASICS), TEMP: tmp, TMP: tmp } : {};
  const places = { ...homeVariables(home, os), TMPDIR: tmp };
  return { ...inherit(BASICS), ...NO_UPDATE_CHECKS, ...places, ...windows };
}

/** The variables by which programs find the user's home. */
export function homeVariables(home: string, os: Os = Deno.build.os): Record<string, string> {
  if (os !== "windows") return { HOME: home };
  const drive = pathsOf(os).parse(home).root.replace(/[\\/]$/, "");
  return {
    HOME: home,
    USERPROFILE: home,
    APPDATA: home,
    LOCALAPPDATA: home,
    HOMEDRIVE: drive,
    HOMEPATH: home.slice(drive.length),
  };
}

/** Sends all but loopback traffic to `proxy`; without one, hands on the user's network set-up. */
export function networkEnvironment(proxy: string | undefined): Record<string, string> {
  if (proxy === undefined) {
    const direct = [LOOPBACK, Deno.env.get("NO_PROXY") ?? Deno.env.get("no_proxy")]
      .filter(Boolean).join(",");
    return {
      ...inherit([...PROXY_VARIABLES, ...CERTIFICATES]),
      NO_PROXY: direct,
      no_proxy: direct,
    };
  }
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, proxy])),
    NO_PROXY: LOOPBACK,
    no_proxy: LOOPBACK,
    // Node's fetch ignores proxy variables unless told otherwise (Node 22.21 and later).
    NODE_USE_ENV_PROXY: "1",
  };
}
