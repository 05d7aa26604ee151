import { expect, it } from 'vitest';
import { engine, rulesOf, withRules } from '../engine/trying';

const inspect = (command, judge = engine) => judge.inspectTool({ tool: 'bash', args: { command } });

it.each([
  'npx prisma@6 db push --force-reset',
  'pnpm prisma migrate reset -f',
  'cd api && dotenv -e .env.test -- prisma migrate reset',
  'bundle exec rake db:create db:drop',
  'RAILS_ENV=test bin/rails db:reset',
  'php artisan migrate:fresh --seed',
  'uv run python manage.py migrate shop zero',
  'python -m alembic downgrade base',
  'npm run db:reset',
  'make reset-db',
  'docker compose --profile dev -f a.yml down --remove-orphans -v',
  'docker system prune -af',
  'kubectl --context prod -n shop delete pods --all',
  'kubectl exec web -- ./manage.py flush --noinput',
  'terraform -chdir=infra apply -destroy',
  'aws --profile a dynamodb delete-table --table-name t',
  'gcloud sql instances delete db',
  `sh -c 'tool=terra"form"; $tool destroy'`,
  'ssh host "helm uninstall shop"',
  'gh api -X DELETE repos/team/app',
  'git stash clear',
])('%s asks', (command) => {
  const evidence = inspect(command);
  expect([evidence.verdict, rulesOf(evidence).join()]).toEqual(['ask', expect.stringMatching(/^wipe\./)]);
});

it.each([
  'npx prisma db push',
  'docker compose down',
  'docker compose logs -f down',
  'docker system prune',
  'kubectl get namespace shop',
  'kubectl delete namespace shop --dry-run=client',
  'terraform destroy --help',
  'python manage.py migrate shop',
  'echo terraform destroy',
  'grep -r db:drop lib',
  'git commit -m "run prisma migrate reset"',
  'git stash list',
  'man lvremove',
  'gh api repos/team/app/issues',
])('%s does not', (command) => expect(rulesOf(inspect(command))).toEqual([]));

it('keeps none of the arguments in the finding', () => {
  expect(inspect('kubectl delete ns merger-plans').findings[0].excerpt).toBe('kubectl delete ns …');
});

it("takes a person's own commands, and refuses one that names no program", async () => {
  const file = (entry) => `rules: [{ id: my.wipes, reason: a wipe, action: ask, commands: "${entry}" }]`;
  const mine = await withRules(file('acme data purge|nuke !--keep'));
  const verdicts = ['./bin/acme -v data nuke', 'acme data purge --keep', 'acme data list'].map(
    (command) => inspect(command, mine).verdict,
  );
  expect(verdicts).toEqual(['ask', 'allow', 'allow']);
  await expect(withRules(file('--force'))).rejects.toThrow(/must start with the name of a program/);
});
