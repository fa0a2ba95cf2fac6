export { moduleResolve } from "npm:import-meta-resolve@4.2.0";
