"""The official OpenAI client, pointed at a running toolcrib."""

import httpx2
import openai

from support.processes import TOKEN


class Chat:
    def __init__(self, server):
        self.server = server
        http = httpx2.Client(trust_env=False)
        self.client = openai.OpenAI(base_url=f"{server.url}/v1", api_key=TOKEN, http_client=http)

    def create(self, messages, **how):
        if isinstance(messages, str):
            messages = [{"role": "user", "content": messages}]
        return self.client.chat.completions.create(model="toolcrib", messages=messages, **how)

    def ask(self, messages, **how):
        return self.create(messages, **how).choices[0].message.content

    def close(self):
        self.client.close()
