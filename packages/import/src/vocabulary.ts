// What exports call the fields of a task, and their statuses and priorities, whichever tool wrote them.
import type { Priority } from "@joan-agents/core";

/** The fields of a task that a column can be mapped to. */
export const FIELDS = [
  "id",
  "title",
  "description",
  "criteria",
  "priority",
  "status",
  "done",
  "labels",
  "parent",
  "blockers",
  "blocks",
] as const;

/** A field of a task. `done` is a yes or no, `labels` can give the priority, and `blocks` is the reverse of `blockers`. */
export type BacklogField = (typeof FIELDS)[number];

/** For each field, the names of its columns, best first, with spaces between. */
export type ColumnNames = Partial<Record<BacklogField, string>>;

const MAX_NAME_LENGTH = 100;

/** What is left of a name when case, accents, spaces and punctuation do not count. */
export function foldName(name: string): string {
  if (name.length > MAX_NAME_LENGTH) return "";
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]/gu, "");
}

const foldedLists = new Map<string, string[]>();

/** The folded names in a list with spaces between. They are cached, because every row asks for the same lists. */
export function namesIn(list = ""): readonly string[] {
  const names = foldedLists.get(list) ?? list.split(/\s+/).filter(Boolean).map(foldName);
  foldedLists.set(list, names);
  return names;
}

/**
 * Boards hold ids that were read or made from these columns. Add new names to `MORE_COLUMNS`: a change here would
 * import old files again. A key that people use wins over a database's id.
 */
export const BASE_COLUMNS = {
  id: "issuekey workitemkey key identifier number issuenumber id issueid taskid ticketid storyid cardid workitemid # no ref",
  title: "title summary name subject issuetitle tasktitle taskname cardname userstory story task",
  description:
    "description body issuedescription taskdescription carddescription desc details content notes text summary",
  criteria: "acceptancecriteria customfieldacceptancecriteria",
  priority: "prioritylabel priority",
  status: "statuscategory state status",
} satisfies ColumnNames;

/** Jira's name for an issue's key, by the account's language. */
export const JIRA_KEYS = `clave-de-incidencia clave-de-la-incidencia clave-de-actividad vorgangsschlüssel clé-de-ticket
  clé-du-ticket clé-de-la-demande chave-da-item chave-do-item chave-do-problema chave-da-pendência chave-da-ocorrência
  chiave-ticket chiave-di-ticket chiave-segnalazione issuesleutel issuecode klucz-zgłoszenia ключ-проблемы ключ-задачи
  ключ-запроса 課題キー 问题关键字 事务密钥 이슈키`;

/** Other languages, and the columns that link tasks. */
export const MORE_COLUMNS: ColumnNames = {
  id: `${JIRA_KEYS} clave schlüssel clé chave chiave klucz ключ id-de-la-incidencia vorgangs-id id-de-ticket id-da-item`,
  title: `título titel titre titolo tytuł resumen zusammenfassung résumé resumo riepilogo sommario samenvatting
    podsumowanie asunto thema betreff sujet assunto oggetto onderwerp temat тема резюме название заголовок 要約 題名 件名
    タイトル 概要 摘要 标题 主题 요약 제목 tarea aufgabe tâche tarefa`,
  description:
    "descripción beschreibung descrição descrizione beschrijving omschrijving opis описание 説明 描述 설명",
  criteria: `criterios-de-aceptación akzeptanzkriterien abnahmekriterien critères-d'acceptation critérios-de-aceitação
    critérios-de-aceite criteri-di-accettazione acceptatiecriteria kryteria-akceptacji критерии-приемки 受け入れ基準
    受け入れ条件 验收标准`,
  priority:
    "moscow moscow-priority prio prioridad priorität priorité prioridade priorità prioriteit priorytet приоритет 優先度 优先级 우선순위",
  status: `categoría-de-estado statuskategorie catégorie-d'état categoria-do-status estado état statut situação stato
    статус ステータス 状态 상태`,
  done: "done completed complete closed archived",
  labels: "labels label tags",
  parent: `parent parentkey parentid parentissue parenttask parenttaskid epiclink principal padre tarea-padre übergeordnet
    übergeordnetes-ticket tâche-parente pai tarefa-pai родитель родительская-задача 親 親チケット`,
  blockers: "blockedby blockers dependson dependencies predecessors",
  blocks: "blocks blocking",
};

/** The columns of a sheet of user stories. */
export const STORY_COLUMNS = {
  /** A short name, which is a better title than the story beside it. */
  name: "story-name story-title user-story-name user-story-title",
  whole: "user-story story story-description user-story-description narrative",
  conditions: `definition-of-done dod done-when acceptance acceptance-tests acceptance-scenarios ac
    conditions-of-satisfaction confirmation`,
  /** For each clause of a story, the words that open it, and the columns that hold the rest of it. */
  role: { "As a": "as-a as-a/an", "Role:": "role user-role persona actor", "As an": "as-an", As: "as" },
  wish: {
    "I want": "i-want",
    "Goal:": "goal",
    "I want to": "i-want-to",
    "I want to be able to": "i-want-to-be-able-to",
    "I need": "i-need",
    "I need to": "i-need-to",
    "I would like": "i-would-like i'd-like",
    "I would like to": "i-would-like-to i'd-like-to",
    "I can": "i-can",
  },
  benefit: {
    "so that": "so-that",
    "Benefit:": "benefit",
    "so that I": "so-that-i",
    "so that I can": "so-that-i-can so-i-can",
    "in order to": "in-order-to",
  },
};

/** Columns that hold a yes or a date once an item is deleted. */
export const DELETED_COLUMNS =
  "deleted is-deleted deleted-at deleted-on deleted-date trashed is-trashed in-trash";

/** What a status can mean. `done` includes work that was given up. */
export type Status = "open" | "done" | "deleted";

const OPEN = `open opened new todo backlog icebox inbox idea ideas triage draft proposed planned pending approved
  committed ready next later now not-started unstarted selected selected-for-development ready-for-dev
  ready-for-development active started doing in-progress wip in-development blocked on-hold waiting deferred review
  in-review code-review testing in-testing qa in-qa feedback reopened unresolved not-done incomplete indeterminate
  abierto abierta nuevo nueva pendiente por-hacer tareas-por-hacer en-curso en-progreso offen neu zu-erledigen in-arbeit
  in-bearbeitung ouvert nouveau à-faire en-cours aberto novo a-fazer tarefas-pendentes em-andamento aperto da-fare
  in-corso te-doen do-zrobienia w-toku открыт новая к-выполнению в-работе 新規 未着手 進行中 待办 进行中 진행중`;

const DONE = `done closed complete completed resolved canceled cancelled duplicate merged wontdo wontfix fixed
  finished shipped released archived removed hecho hecha listo finalizado finalizada terminado terminada cerrado cerrada
  resuelto resuelta completado completada cancelado cancelada erledigt fertig geschlossen gelöst abgeschlossen abgebrochen
  terminé terminée fini fermé fermée résolu résolue annulé annulée concluído concluída itens-concluídos feito fechado fechada
  resolvido resolvida fatto completato completata chiuso chiusa risolto risolta gereed klaar gesloten opgelost gotowe
  zrobione zamknięte rozwiązane готово выполнено закрыт закрыта закрыто решен решена решено 完了 終了 クローズ 解決済み
  完成 已完成 已关闭 已解决 완료 종료`;

/** The words for each status. Any other word is reported, and its task stays open. */
export const STATUSES: Record<Status, string> = {
  open: OPEN,
  done: DONE,
  deleted: "deleted tombstone trash trashed eliminado gelöscht supprimé excluído удалено",
};

/** The words for each priority. */
export const PRIORITIES: Partial<Record<Priority, string>> = {
  urgent: `urgent highest blocker critical immediate veryhigh p0 urgente la-más-alta más-alta muy-alta crítica crítico
    bloqueante inmediata höchste sehr-hoch dringend sofort kritisch la-plus-élevée la-plus-haute critique bloquant immédiat
    mais-alta altíssima massima hoogste najwyższy наивысший критический срочный 最高 緊急 紧急 至急 今すぐ 가장높음`,
  high: "high major must must-have p1 alta alto hoch haute haut élevée hoog wysoki высокий 高 高め 높음",
  medium:
    "medium med should should-have normal p2 media medio mittel moyenne moyen normale gemiddeld średni средний нормальный 中 通常 보통",
  low: `low lowest minor trivial verylow could could-have nice-to-have won't won't-have won't-have-this-time p3 p4 baja bajo la-más-baja más-baja muy-baja niedrig niedrigste basse bas faible
    la-plus-basse baixa baixo mais-baixa bassa laag laagste niski najniższy низкий 低 低め 最低 낮음`,
};
