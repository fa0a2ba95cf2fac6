/** Prose and JSON run at about three characters a token on current Claude models. */
export function estimateTokens(chars: number): number {
  return Math.round(chars / 3);
}
