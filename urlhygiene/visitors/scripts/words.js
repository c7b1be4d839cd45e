// What the 404 page says, in each language that has a list of filler words.
export const WORDS = {
  en: { removed: "This page has been removed.", suggestions: "You may be looking for:" },
  de: { removed: "Diese Seite wurde entfernt.", suggestions: "Vielleicht suchen Sie:" },
  es: { removed: "Esta página se ha eliminado.", suggestions: "Quizá esté buscando:" },
  fr: { removed: "Cette page a été supprimée.", suggestions: "Vous cherchez peut-être\u00a0:" },
  it: { removed: "Questa pagina è stata rimossa.", suggestions: "Forse stai cercando:" },
  nl: { removed: "Deze pagina is verwijderd.", suggestions: "Misschien zoekt u:" },
  pt: { removed: "Esta página foi removida.", suggestions: "Talvez você esteja procurando:" },
};
