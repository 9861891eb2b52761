import { writeFileSync } from "node:fs";
import { join } from "node:path";

const WIDTH = 32;
const END = "<|end|>";

/** The tokens that the model likes best, first to last. It ignores its prompt, so only the grammar shapes its reply. */
const FAVOURITES = [END, '"', "]", "}", ",", "{", "7"];

/** The printable character that stands for each byte in a byte-level tokenizer. */
function byteTokens() {
  let spare = 256;
  return Array.from({ length: 256 }, (_, byte) => {
    const isPrintable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    return String.fromCodePoint(isPrintable ? byte : spare++);
  });
}

function safetensors(tensors: Record<string, [shape: number[], value: (row: number) => number]>) {
  const header = {};
  const bodies: Buffer[] = [];
  let offset = 0;
  for (const [name, [shape, value]] of Object.entries(tensors)) {
    const length = shape.reduce((product, size) => product * size);
    const body = Buffer.from(Float32Array.from({ length }, (_, at) => value(Math.floor(at / WIDTH))).buffer);
    header[name] = { dtype: "F32", shape, data_offsets: [offset, offset + body.length] };
    offset += body.length;
    bodies.push(body);
  }
  const json = Buffer.from(JSON.stringify(header));
  const size = Buffer.alloc(8);
  size.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([size, json, ...bodies]);
}

/**
 * Writes a one-layer Llama that `ollama create` can import. A token is a byte. The model closes every string, list and
 * object as soon as it may, so its reply is about the emptiest that the server's grammar allows.
 */
export function writeTinyModel(folder: string) {
  const plain = [...byteTokens(), "zq"];
  const special = ["<|start|>", END];
  const tokens = [...plain, ...special];
  const liking = (id: number) => {
    const rank = FAVOURITES.indexOf(tokens[id]);
    return rank >= 0 ? 2 + FAVOURITES.length - rank : Number(/^\w$/.test(tokens[id]));
  };
  const zeros = (name: string) => [`model.layers.0.${name}_proj.weight`, [[WIDTH, WIDTH], () => 0]];
  const ones = (name: string) => [`model.${name}.weight`, [[WIDTH], () => 1]];
  const files = {
    "model.safetensors": safetensors({
      "model.embed_tokens.weight": [[tokens.length, WIDTH], () => 1],
      "lm_head.weight": [[tokens.length, WIDTH], liking],
      ...Object.fromEntries([
        ...["self_attn.q", "self_attn.k", "self_attn.v", "self_attn.o", "mlp.gate", "mlp.up", "mlp.down"].map(
          zeros,
        ),
        ...["norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm"].map(ones),
      ]),
    }),
    "config.json": JSON.stringify({
      architectures: ["LlamaForCausalLM"],
      vocab_size: tokens.length,
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      num_hidden_layers: 1,
      num_attention_heads: 1,
      num_key_value_heads: 1,
      max_position_embeddings: 65_536,
      rms_norm_eps: 1e-5,
    }),
    "tokenizer.json": JSON.stringify({
      added_tokens: special.map((content) => ({ id: tokens.indexOf(content), content, special: true })),
      model: {
        type: "BPE",
        vocab: Object.fromEntries(plain.map((token, id) => [token, id])),
        merges: ["z q"],
      },
    }),
    "tokenizer_config.json": JSON.stringify({ bos_token: special[0], eos_token: END }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}
