export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Student's t interval for the mean of two or more values, at the level `1 - alpha`. */
export function studentInterval(values: readonly number[], alpha: number): [number, number] {
  const mean = meanOf(values);
  const degrees = values.length - 1;
  const error = Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)) / degrees);
  let [low, high] = [0, Math.PI / 2];
  while (high - low > 1e-14) {
    const angle = (low + high) / 2;
    if (centralMass(angle, degrees) < 1 - alpha) low = angle;
    else high = angle;
  }
  const margin = Math.sqrt(degrees) * Math.tan(low) * error;
  return [mean - margin, mean + margin];
}

/**
 * The chance that |t| is below `sqrt(degrees) * tan(angle)`. For whole degrees of freedom it is a
 * finite sum (Abramowitz and Stegun, 26.7.3 and 26.7.4), which spares a statistics package.
 */
function centralMass(angle: number, degrees: number): number {
  const odd = degrees % 2;
  let sum = 0;
  let term = Math.sin(angle) * Math.cos(angle) ** odd;
  for (let power = odd; power <= degrees - 2; power += 2) {
    sum += term;
    term *= Math.cos(angle) ** 2 * (power + 1) / (power + 2);
  }
  return odd ? (angle + sum) * 2 / Math.PI : sum;
}
