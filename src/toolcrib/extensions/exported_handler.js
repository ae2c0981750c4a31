module.exports.runtime = {
  async handler(args) {
    const { TOOLCRIB_URL: url, TOOLCRIB_TOKEN: token } = this.runtimeArgs;
    if (!url || !token) return "Set TOOLCRIB_URL and TOOLCRIB_TOKEN in this skill's settings.";
    this.introspect(`toolcrib: ${TOOL}`);
    try {
      const response = await fetch(`${url.trim().replace(/\/+$/, "")}/tools/${TOOL}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${token.trim()}`, "Content-Type": "application/json" },
        body: JSON.stringify(args ?? {}),
      });
      const reply = await response.json();
      return reply.text ?? `toolcrib answered ${response.status}: ${JSON.stringify(reply)}`;
    } catch (error) {
      return `toolcrib gave no answer at ${url} (${error.message}). Is \`toolcrib serve\` running?`;
    }
  },
};
