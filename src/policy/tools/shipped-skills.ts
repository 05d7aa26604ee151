/** DeerFlow mounts its own skills here, read-only. They are the same for everyone, and it runs their scripts all day. */
const FOLDER = '/mnt/skills/public/';
const PATH_IN_TEXT = new RegExp(`${FOLDER}\\S*`, 'g');

export function isShippedSkill(path: string): boolean {
  return path.startsWith(FOLDER) && !path.includes('..');
}

export function withoutShippedSkills(text: string): string {
  return text.replace(PATH_IN_TEXT, (path) => (isShippedSkill(path) ? '' : path));
}
