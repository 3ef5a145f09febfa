import "./charts.css";

export interface Bar {
  name: string;
  value: number;
  text: string;
}

/** Horizontal bars from zero. It is a table, so that it can be read aloud and copied. */
export function Bars({ label, bars }: { label: string; bars: Bar[] }) {
  const lowest = Math.min(0, ...bars.map((bar) => bar.value));
  const span = Math.max(0, ...bars.map((bar) => bar.value)) - lowest || 1;
  const share = (amount: number) => `${(100 * amount) / span}%`;
  return (
    <table className="bars" aria-label={label}>
      <tbody>
        {bars.map(({ name, value, text }, row) => (
          <tr key={row}>
            <th scope="row">
              <span>{name}</span>
            </th>
            <td>
              <div
                className={value < 0 ? "bar negative" : "bar"}
                style={{ marginLeft: share(Math.min(value, 0) - lowest), width: share(Math.abs(value)) }}
              />
            </td>
            <td className="numeric">{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
