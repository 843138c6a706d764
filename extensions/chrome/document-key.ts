/**
 * A global of the engine's world, different in each document. Both the engine's port and the debugger can read it,
 * and nothing else ties an extension's frame ids to the debugger's.
 */
export const DOCUMENT_KEY = "omwDocumentKey";
