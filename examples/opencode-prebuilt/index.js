export default {
  id: "prebuilt",
  async setup(ctx) {
    console.error("[prebuilt] setup");
    const greeting = ctx.options.greeting ?? "Hello";
    await ctx.tool.transform((tools) => {
      tools.add({
        name: "greet",
        description: "Greets a person by name.",
        input: {
          type: "object",
          properties: { name: { type: "string", description: "Who to greet" } },
          required: ["name"],
        },
        execute: ({ name }) => Promise.resolve({ content: `${greeting}, ${name}!` }),
      });
    });
    return () => console.error("[prebuilt] cleanup");
  },
};
