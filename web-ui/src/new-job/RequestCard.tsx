import { useState } from "react";
import type { JobSpec } from "../api/types";
import { CodeBlock, Segments } from "../kit/controls";
import { Card } from "../kit/page";
import { asCommand, asCurl, asPython } from "./snippets";

const SNIPPETS = { curl: asCurl, CLI: asCommand, Python: asPython };
type Language = keyof typeof SNIPPETS;
const LANGUAGES = (Object.keys(SNIPPETS) as Language[]).map((name) => [name, name] as const);

export function RequestCard({ spec }: { spec: JobSpec }) {
  const [language, setLanguage] = useState<Language>("curl");
  return (
    <Card
      title="The same request"
      tools={<Segments label="Language" value={language} options={LANGUAGES} onChange={setLanguage} />}
    >
      <CodeBlock label="the request" code={SNIPPETS[language](spec, location.origin)} />
    </Card>
  );
}
