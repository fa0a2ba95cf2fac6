export { Ajv2020, type ErrorObject } from "npm:ajv@8.20.0/dist/2020.js";
