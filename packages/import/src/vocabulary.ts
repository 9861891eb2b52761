// What exports call the parts of a task, and their statuses and priorities, whichever tool wrote them.
import type { Priority } from "@joan-agents/core";

/** The parts of a task that a column can be mapped to. */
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

/** A part of a task. `done` is a yes or no, `labels` can give the priority, and `blocks` is the reverse of `blockers`. */
export type BacklogField = (typeof FIELDS)[number];

/** For each field, the names of its columns, best first, with spaces between. */
export type ColumnNames = Partial<Record<BacklogField, string>>;

const LONGEST_NAME = 100;

/** What is left of a name when case, accents, spaces and punctuation do not count. */
export function foldName(name: string): string {
  if (name.length > LONGEST_NAME) return "";
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]/gu, "");
}

/** The folded names in a list with spaces between. */
export const namesIn = (list = ""): string[] => list.split(/\s+/).filter(Boolean).map(foldName);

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
    "prio prioridad priorität priorité prioridade priorità prioriteit priorytet приоритет 優先度 优先级 우선순위",
  status: `categoría-de-estado statuskategorie catégorie-d'état categoria-do-status estado état statut situação stato
    статус ステータス 状态 상태`,
  done: "done completed complete closed archived",
  labels: "labels label tags",
  parent: `parent parentkey parentid parentissue parenttask parenttaskid epiclink principal padre tarea-padre übergeordnet
    übergeordnetes-ticket tâche-parente pai tarefa-pai родитель родительская-задача 親 親チケット`,
  blockers: "blockedby blockers dependson dependencies predecessors",
  blocks: "blocks blocking",
};

/** The statuses of work that is finished or given up. */
export const DONE = `done closed complete completed resolved canceled cancelled duplicate merged wontdo wontfix fixed
  finished shipped released archived removed hecho hecha listo finalizado finalizada terminado terminada cerrado cerrada
  resuelto resuelta completado completada cancelado cancelada erledigt fertig geschlossen gelöst abgeschlossen abgebrochen
  terminé terminée fini fermé fermée résolu résolue annulé annulée concluído concluída itens-concluídos feito fechado fechada
  resolvido resolvida fatto completato completata chiuso chiusa risolto risolta gereed klaar gesloten opgelost gotowe
  zrobione zamknięte rozwiązane готово выполнено закрыт закрыта закрыто решен решена решено 完了 終了 クローズ 解決済み
  完成 已完成 已关闭 已解决 완료 종료`;

/** The words for each priority. */
export const PRIORITIES: Partial<Record<Priority, string>> = {
  urgent: `urgent highest blocker critical immediate veryhigh p0 urgente la-más-alta más-alta muy-alta crítica crítico
    bloqueante inmediata höchste sehr-hoch dringend sofort kritisch la-plus-élevée la-plus-haute critique bloquant immédiat
    mais-alta altíssima massima hoogste najwyższy наивысший критический срочный 最高 緊急 紧急 至急 今すぐ 가장높음`,
  high: "high major p1 alta alto hoch haute haut élevée hoog wysoki высокий 高 高め 높음",
  medium:
    "medium med normal p2 media medio mittel moyenne moyen normale gemiddeld średni средний нормальный 中 通常 보통",
  low: `low lowest minor trivial verylow p3 p4 baja bajo la-más-baja más-baja muy-baja niedrig niedrigste basse bas faible
    la-plus-basse baixa baixo mais-baixa bassa laag laagste niski najniższy низкий 低 低め 最低 낮음`,
};
