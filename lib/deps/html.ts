export { html, raw } from "npm:hono@5.0.3/html";
