# Model-labelled: a model wrote these questions and chose the notes that answer them.
cases:
  - query: memorise things with spaced review
    expect: [pages/Flashcards.md, pages/Spaced Repetition.md]
  - query: hide part of a sentence on a card
    expect: [pages/Cloze.md]
  - query: set a deadline or repeating reminder
    expect: [pages/Tasks.md]
  - query: is my synced data encrypted
    expect: [pages/Logseq Sync Encryption.md, pages/Logseq Sync.md]
  - query: annotate a paper
    expect: [pages/PDF highlights.md]
  - query: bring in my reference library
    expect: [pages/Zotero.md]
  - query: put my notes on the web as a site
    expect: [pages/Publishing.md, pages/Publish Web.md, pages/Publishing (Desktop App Only).md]
  - query: write equations
    expect: [pages/Math Block.md]
  - query: do arithmetic inside a note
    expect: [pages/Calculator.md]
  - query: automatic version history
    expect: [pages/Git Auto-Commit.md]
  - query: change the colours and fonts
    expect: [pages/Custom theme.md, pages/custom.css.md]
  - query: reuse a block structure again and again
    expect: [pages/templates.md]
  - query: give a page a second name
    expect: [pages/Aliases and external links.md]
  - query: use the same graph on my phone and laptop
    expect: [pages/How to sync your Logseq graph across devices.md, pages/Logseq Sync.md]
  - query: call the API from another program
    expect: [pages/Local Http server.md]
  - query: open a page from a link in another app
    expect: [pages/Logseq Protocol.md]
  - query: datalog examples
    expect: [pages/Advanced Queries.md, pages/Learn Datalog Today.md]
  - query: jump to a moment in a video
    expect: [pages/Youtube timestamp.md, 'pages/Embed Media - Audio, Photos, Videos.md']
  - query: present my notes
    expect: [pages/slide.md]
  - query: move over from Roam
    expect: [pages/Import.md]
  - query: mentions of a page that are not links
    expect: [pages/Unlinked References.md]
  - query: sketch a diagram
    expect: [pages/Draw.md, pages/Whiteboard.md]
  - query: revert my last change
    expect: [pages/Undo and Redo.md]
  - query: ordered lists
    expect: [pages/Numbered List.md]
  - query: build a query without writing code
    expect: [pages/Query Builder.md]
  - query: sum a property over query results
    expect: [pages/Query function.md]
  - query: settings shared by all graphs
    expect: [pages/Global configuration.md, pages/Global config.edn.md]
  - query: which characters are escaped in file names
    expect: [pages/Filename format.md, pages/Logseq file and folder naming rules.md]
  - query: show two pages side by side
    expect: [pages/Right sidebar.md, pages/How to work with the right-hand sidebar.md]
  - query: text snippets that take arguments
    expect: [pages/Macros.md]
