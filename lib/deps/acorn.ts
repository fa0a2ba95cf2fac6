export * from "npm:acorn@8.19.2";
