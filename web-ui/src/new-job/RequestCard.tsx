import { useState } from "react";
import type { JobSpec } from "../api/types";
import { CodeBlock, Segments } from "../kit/controls";
import { Card } from "../kit/page";
import { asCurl, asPython } from "./snippets";

const LANGUAGES = [
  ["curl", "curl"],
  ["Python", "Python"],
] as const;

export function RequestCard({ spec }: { spec: JobSpec }) {
  const [language, setLanguage] = useState("curl");
  return (
    <Card
      title="The same request"
      tools={<Segments label="Language" value={language} options={LANGUAGES} onChange={setLanguage} />}
    >
      <CodeBlock
        label="the request"
        code={language === "curl" ? asCurl(spec, location.origin) : asPython(spec)}
      />
    </Card>
  );
}
