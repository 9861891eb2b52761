export { type Conversation, type ConversationOptions, conversation } from "./conversation.js";
export { type ProbeOptions, probeModel } from "./probe/probe.js";
export { imageTokens, unseenImagesNote } from "./prompt/attachments.js";
export { renderBrief } from "./prompt/brief.js";
export { asData, systemPrompt } from "./prompt/data.js";
export { clip, estimateTokens, fairShare } from "./prompt/tokens.js";
export { type ScriptedModel, type ScriptedOptions, type ScriptedReply, scripted } from "./scripted.js";
