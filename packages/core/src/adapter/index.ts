export { resolveRules } from "../workflow/rules.js";
export { checkedToken, checkedUrl } from "./checks.js";
export { excerpt, failedWith, kindOfStatus, type Refusal } from "./failures.js";
export { createHttp, type Http, type HttpOptions, type Method, type RequestOptions } from "./http.js";
export { type LabelColumns, labelColumns } from "./label-columns.js";
export { all, type Page, paged } from "./paging.js";
export { parseJson, type Reply } from "./reply.js";
export { retryAfterMs } from "./retry-after.js";
export { type SignedWebhook, sameSecret, verifiedBody, webhookPayload } from "./webhook.js";
