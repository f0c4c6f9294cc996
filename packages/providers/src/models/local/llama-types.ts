// The part of node-llama-cpp that is used here. It is installed on first use, so its own types are absent.

export type Token = number;
export type GpuType = 'cuda' | 'vulkan' | 'metal' | false;

export interface LlamaRuntime {
  getLlama(options: object): Promise<Llama>;
  getLlamaGpuTypes(include: 'supported'): Promise<GpuType[]>;
  resolveChatWrapper(model: LlamaModel, options: object): ChatWrapper;
  LlamaGrammarEvaluationState: new (options: { model: LlamaModel; grammar: object }) => object;
}

export interface Llama {
  gpu: GpuType;
  cpuMathCores: number;
  maxThreads: number;
  loadModel(options: object): Promise<LlamaModel>;
  createGrammar(options: { grammar: string }): Promise<object>;
}

export interface LlamaModel {
  tokenizer: object;
  trainContextSize: number;
  fileInfo: { metadata: { tokenizer?: { chat_template?: string } } };
  fileInsights: { totalParameters: number };
  detokenize(tokens: Token[], specialTokens: boolean, lastTokens: Token[]): string;
  createContext(options: object): Promise<{ getSequence(): Sequence }>;
  /** Frees its context too. */
  dispose(): Promise<void>;
}

/** The tokens that the model has evaluated, kept from one call to the next. */
export interface Sequence {
  contextSize: number;
  nextTokenIndex: number;
  adaptStateToTokens(tokens: Token[], allowShift: boolean): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: Token[]): Promise<void>;
  evaluate(tokens: Token[], options: object): AsyncIterable<Token>;
}

export type ChatItem = { type: 'system' | 'user'; text: string } | { type: 'model'; response: string[] };

export interface ChatWrapper {
  generateContextState(options: { chatHistory: ChatItem[] }): {
    contextText: { tokenize(tokenizer: object): Token[] };
  };
}
