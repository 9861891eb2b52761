export { registerSecret } from "../secrets.js";
export { resolveWorkflow } from "../workflow/options.js";
export { type LookUpCache, lookUpCache } from "./cache.js";
export { joinChanges } from "./changes.js";
export { checkedToken, checkedUrl } from "./checks.js";
export { setBlockWithHistory } from "./edit-history.js";
export {
  editConflict,
  excerpt,
  failedWith,
  fileTooLarge,
  kindOfStatus,
  type Refusal,
  waitForLateCreate,
} from "./failures.js";
export { createHttp, type Http, type HttpOptions, type Method, type RequestOptions } from "./http.js";
export { type LabelColumns, type LabelRequests, labelColumns } from "./label-columns.js";
export { linkedFiles } from "./linked-files.js";
export { all, type Page, paged } from "./paging.js";
export { parseJson, type Reply, readBody } from "./reply.js";
export { retryAfterMs } from "./retry-after.js";
export { searchByWord } from "./search.js";
export { type SignedWebhook, sameSecret, verifiedBody, webhookPayload } from "./webhook.js";
