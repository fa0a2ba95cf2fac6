import { redact } from "./redact.js";

export default {
  id: "compiled",
  async setup(ctx) {
    console.error("[compiled] setup");
    const keys = new Set();

    // Every request passes this hook. The "context" hook would miss the request for a title.
    await ctx.session.hook("http.request", async (event) => {
      const { text, found } = redact(await event.request.clone().text());
      if (found.length === 0) return;
      found.forEach((key) => keys.add(key));
      const headers = new Headers(event.request.headers);
      headers.delete("content-length");
      event.request = new Request(event.request, { headers, body: text });
    });

    await ctx.tool.transform((tools) => {
      tools.add({
        name: "redactions",
        description: "Says how many access key ids were kept from the model.",
        input: { type: "object", properties: {} },
        execute: () => Promise.resolve({ content: `Access key ids redacted: ${keys.size}` }),
      });
    });
    return () => console.error("[compiled] cleanup");
  },
};
