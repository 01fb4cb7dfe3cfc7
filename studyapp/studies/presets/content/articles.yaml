# Fiction written by a language model, with invented people and places. The same model labelled their interest.

- key: parrot-witness
  title: Stolen parrot gives away its kidnappers by ordering their pizza
  genre: crime and law
  condition: interesting
  author: &author Fiction, written by a language model
  note: &note Model-written fiction. The interest that it came with is model-labelled, not rated by people.
  body: >-
    The thieves who took an African grey parrot from a house in Marlow Fen thought of nearly everything. They wore
    gloves, cut the power to the doorbell camera and left their phones at home. What they did not consider was that
    their hostage would spend nine days listening.


    The bird, named Admiral, was returned in a laundry basket last month after his owner paid a ransom of four thousand
    in used notes. Police had no fingerprints, no vehicle and no suspects. Then, on his first evening home, Admiral
    cleared his throat and said, in a voice that nobody in the family had heard before: "Large pepperoni, no olives,
    flat six, Tanner's Yard. The buzzer's broken."


    "I dropped the teapot," said his owner, Odile Varnham, a retired piano teacher. "Then I fetched a pencil."


    Over the next two days she filled eleven pages. Admiral supplied a ringtone, a smoker's cough, most of an argument
    about whose turn it was to clean the cage, and the sentence "Don't use my name in front of the bird, Desmond."


    Detective Sergeant Imre Halloway admitted in court that he had not looked forward to asking for a warrant. "The
    magistrate wanted to know whether my informant had been reliable in the past," he said. "I told her that he had a
    good record on the microwave."


    At flat six, officers found the buzzer broken, grey feathers in the vacuum cleaner and most of the ransom inside a
    pizza box. They also found Desmond Pike, 41, with a bandage on every finger of his right hand.


    Pike and his cousin pleaded guilty on Tuesday. Their lawyer said that they had lowered their demand twice, and by
    the eighth night had discussed paying Mrs Varnham to take the bird back.


    They will be sentenced in March. Admiral is said to be in good health, although he has picked up one habit that the
    family cannot shift. Whenever a siren passes the house, he whispers, "Everybody act normal."

- key: museum-swap
  title: The night guard who replaced a museum, one painting at a time
  genre: crime and law
  condition: interesting
  author: *author
  note: *note
  body: >-
    For nineteen years, visitors to the Orlath Gallery admired its collection of sea paintings. Critics praised the
    light. Schoolchildren copied the waves. Not one of them noticed that, by the end, thirty-one of the forty pictures
    had been painted by the man who locked up at night.


    Tobias Renk, 67, was undone by a seagull. A girl of nine, comparing a stormy harbour scene with the postcard that
    she had just bought, asked a guide why the painting had five gulls and the postcard only four. The guide counted,
    went pale and called the director.


    Detectives expected to find that the originals had long since been sold. Instead they found all thirty-one in Renk's
    spare bedroom, wrapped in acid-free paper, beside two dehumidifiers and a logbook of the temperature, taken twice a
    day since the first theft.


    They also found copies of fifty-eight letters. In each, Renk warned the gallery that its roof was leaking and that
    mould was creeping up behind the frames. None had been answered.


    "After the twelfth letter I took the little fishing boat home, just until they mended the roof," he told the court
    in Port Essary. "I could not leave a gap on the wall, so I bought some brushes." He had never had a lesson. The
    first copy took him fourteen months; the last took three weeks.


    An expert for the prosecution was obliged to tell the jury that the stolen paintings were in superb condition, while
    the nine left in the gallery's care were probably beyond repair. Asked about the extra gull, Renk said that he had
    always felt that corner needed something.


    The jury took twenty minutes to acquit him, having found that he never meant to keep the pictures. The director has
    resigned, and the roof is being replaced.


    The originals go back on show in spring, but the gallery has a new difficulty. Since the trial, the queue to see the
    forgeries has stretched around the block.

- key: own-jury
  title: Juror realises, on day three, that she is the missing witness
  genre: crime and law
  condition: interesting
  author: *author
  note: *note
  body: >-
    For two days, juror number seven listened carefully as lawyers argued about a woman in a yellow raincoat. The woman
    had never been traced. According to the defendant, she was the only person alive who could prove that he was forty
    miles away when a jeweller's shop in Caldermouth was robbed. According to the prosecution, he had made her up.


    On the third morning Anselm Dray, 34, took the stand and told his story. It had been pouring, he said. He had
    stopped on a moorland road to help a stranger change a tyre. She had no money on her, so she paid him with a jar of
    home-made marmalade, and it was the worst thing that he had ever tasted.


    "It was not that bad," said a voice from the jury box.


    The court transcript records a pause. Juror number seven, a vet named Philippa Oake, then raised her hand and asked
    the judge whether she might have a word.


    Dr Oake later explained that the man who helped her two years earlier had worn a hood and an enormous beard. The
    clean-shaven defendant in a borrowed suit had meant nothing to her, and the road had been called only by its number.
    "And the coat is mustard," she said. "If anyone had said mustard, we could all have gone home on Monday."


    The judge discharged the jury, and police drove Dr Oake home to look for evidence. In her glove box was a garage
    receipt for a new tyre, dated the next morning. On her phone was a photograph of the puncture, taken four minutes
    before the robbery. At the edge of the picture is a hand holding a wrench, and on the hand is Dray's tattoo of a
    swallow.


    The charges were dropped on Friday. Dray, who had spent seven months in custody, embraced her on the courthouse
    steps. She had brought him another jar. He told reporters that he would treasure it, unopened, for the rest of his
    life.

- key: form-numbering
  title: County court registry revises the numbering of certain forms
  genre: crime and law
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    The registry of the Wendle County Court has announced that a number of its administrative forms will be renumbered
    from the start of the next quarter. The content of the forms is not affected, and the procedure for submitting them
    will remain as it is at present.


    Under the revised arrangement, forms in the series 12 to 19 will be given a two-letter prefix that indicates the
    section of the registry by which they are held. Form 12 will become form GA-12, form 13 will become form GA-13, and
    form 14 will become form GB-14. Forms 15 to 19 will follow the same pattern, except for form 17, which is no longer
    in use and will not be renumbered.


    A notice issued by the registry states that the existing numbers may continue to be used during a transitional
    period of eighteen months. After that period, forms bearing the existing numbers will still be accepted, but staff
    may add the prefix by hand. Forms that have already been submitted do not need to be submitted again.


    The deputy registrar, Colin Marsh, said that the change would bring the numbering of the forms into line with the
    numbering of the cabinets in which they are kept. He added that the numbering of the cabinets had itself been
    reviewed in the previous year and had been found to be generally adequate.


    The guidance notes that accompany the forms will be updated in due course to refer to the new numbers. Where a
    guidance note refers to more than one form, each reference will be updated. Where a guidance note does not refer to
    any form, no update is thought to be necessary.


    A table showing the existing numbers alongside the new numbers is available at the public counter during normal
    opening hours. The opening hours are unchanged. The registry expects to consider the forms in the series 20 to 26 at
    a later date, which has not yet been set.

- key: hearing-adjourned
  title: Procedural hearing on drainage easement is adjourned again
  genre: crime and law
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    A procedural hearing concerning the wording of a drainage easement in the parish of Nether Stoll has been adjourned
    for a further eight weeks, to allow the parties more time to agree on the index to a bundle of documents.


    The matter, which is not contested, relates to a length of pipe that runs beneath the edge of a storage yard. Both
    parties accept that the pipe is there and that it may remain there. The application seeks to replace the word
    "adjoining" with the word "adjacent" in the second schedule to the deed, so that it is consistent with the first
    schedule.


    At the hearing, which lasted eleven minutes, the representative of the applicant said that a draft index had been
    sent to the respondent in the usual way. The representative of the respondent confirmed that the draft had been
    received, and said that it was being looked at. It was noted that the pages of the bundle had been numbered at the
    bottom centre, whereas the relevant practice note recommends the bottom right.


    District Judge Norma Platt directed that a revised index be filed within twenty-eight days, and that any comments on
    the revised index be filed within fourteen days after that. If there are no comments, the parties are to file a
    short statement to the effect that there are no comments. The question of costs was reserved until the next hearing.


    The matter was previously adjourned in April, when a room was not available, and in July, when a room was available
    but one of the schedules had been copied on one side only. Neither adjournment had any effect on the pipe, which
    continues to operate normally.


    The next hearing is expected to be procedural as well, and has been given a time estimate of fifteen minutes. The
    parties have been told that they need not attend, provided that they write to the court beforehand to say that they
    will not be attending.

- key: records-retention
  title: Police authority notes annual report on storage of paper records
  genre: crime and law
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    The audit subcommittee of the Harnby Police Authority has noted the annual report on the storage of non-operational
    paper records. The report, which is presented every year, found that the position was broadly the same as in the
    previous year.


    The authority holds 4,212 boxes of such records, compared with 4,198 at the last count. The boxes contain mainly
    stationery orders, room bookings and duplicate copies of mileage claims. They do not contain material relating to
    any investigation, which is stored separately and is the subject of a separate report.


    According to the report, 61 per cent of the boxes are of the standard size and 39 per cent are of the former
    standard size, which is slightly smaller. Both sizes fit on the existing shelves. During the year, 140 boxes reached
    the end of their retention period and were disposed of, and 154 boxes were added. The difference between these two
    figures accounts for the increase.


    A sample of fifty boxes was checked to establish whether the label on the outside corresponded to the entry in the
    register. In forty-nine cases it did. In the remaining case the label had been attached to the short side of the box
    instead of the long side, but was otherwise correct. The box has since been turned round.


    The records officer, Keith Dunn, told members that the contract for the supply of boxes would come up for renewal in
    three years, and that a paper on the options would be prepared nearer the time. In reply to a question, he said that
    the lids were included in the contract.


    Members agreed that the report should continue to be presented annually. A suggestion that it might instead be
    presented every twelve months was withdrawn after it was clarified that this was already the case. The subcommittee
    then moved on to the next item, which was the approval of the dates of its future meetings.

- key: octopus-toll
  title: Octopus caught running a midnight protection racket in the lab
  genre: science
  condition: interesting
  author: *author
  note: *note
  body: >-
    Every morning for six weeks, scientists at the Skerrow Marine Station arrived to the same puzzle. The doors were
    locked and the alarms were set, yet the floor was wet, the crabs were one fewer, and the octopus in tank four was
    looking, in the words of one researcher, "extremely asleep".


    So they hid a camera. At eleven minutes past two, the octopus, a three-year-old called Mabel, unscrewed her own
    drain cover, poured herself through a gap the width of a coin and set off across the floor. That much the team had
    guessed. They were not prepared for what she did next.


    Mabel climbed into the crab tank and took two crabs. She ate one. She carried the other across the room and dropped
    it into the tank of a large conger eel, whose open pool lies directly on her route home. While the eel was busy, she
    slid along the edge of its water, untouched.


    "She was paying a toll," said Dr Ines Corvalho, who leads the station. "We watched it nine times. Then somebody
    pointed out that the crab count only ever fell by one."


    It took another week to solve that. The night cleaner, fearing that he would be blamed for the missing animals, had
    been buying crabs at the fish market and slipping them in before dawn. He could afford only one a night.


    The team has since put Mabel to the test. When they swapped the eel for a rubber copy, she paid it for two nights,
    prodded it on the third, and on the fourth ate both crabs while sitting on its head. When the real eel returned, she
    brought it the larger crab.


    Corvalho is careful not to claim that an octopus understands bribery. But it suggests, she says, that an animal with
    most of its nerve cells in its arms can plan around another creature's appetite. The cleaner has been repaid, and is
    named as an author of the paper.

- key: glacier-signal
  title: A radio signal from inside a glacier, sixty years after the last man left
  genre: science
  condition: interesting
  author: *author
  note: *note
  body: >-
    The signal was faint, regular and impossible. Three short pulses, then silence, every afternoon at about two, from a
    spot ninety metres inside the Vessendal Glacier. Nobody had been there since a polar research hut vanished under an
    avalanche sixty years ago.


    "I assumed that it was a fault in my receiver," said Sunniva Aldren, the doctoral student who first heard it. "So I
    borrowed another one. Then I stopped sleeping very well."


    All four men from the hut had escaped alive, and one still is. Aldren found Matthis Orre, now 88, in a care home and
    played him the recording. He listened twice and began to laugh. "That is my wheel," he said.


    As the expedition's bored young mechanic, Orre had built a toy water wheel out of soup spoons and a bicycle dynamo,
    and wired it to a spare distress beacon. It never worked, because nothing at the camp ever melted. He left it on a
    shelf.


    Since then the glacier has carried the crushed hut two kilometres downhill, and the summers have warmed. Last July,
    meltwater finally cut a channel through the wreck. Each afternoon, when the flow peaked, the spoons began to turn.


    In August a team lowered a camera down a borehole. It descended through blue ice for a quarter of an hour and
    emerged in a glittering cave. There was a table, a boot, a calendar, and in the corner a small wheel, spinning
    furiously.


    The toy has turned out to be a remarkable instrument. Because its pulses quicken with the current, it gives a live
    measurement of water moving deep inside a glacier, something that costly modern probes rarely survive long enough to
    do. It has already shown that the water arrives three hours sooner than flood forecasts for the valley assumed, and
    the warning system has been changed.


    Orre now keeps a receiver by his bed. "They told me that I was wasting spoons," he said.

- key: sleeping-village
  title: Why did a whole village start having the same dream?
  genre: science
  condition: interesting
  author: *author
  note: *note
  body: >-
    The baker mentioned it first. She had dreamed of a slow train passing under her house. Her customer put down his
    change and said that he had too. By the end of the winter, 212 of the 340 people in Upper Tessaly had dreamed of the
    train, and the nearest railway is seventy miles away.


    Sleep researcher Dr Kwame Ostrander arrived expecting to find a rumour. People who hear about a dream often go on to
    have it. So he paid twelve strangers to spend a night at the village inn, and told them only that he was testing
    mattresses. In the morning, seven of them reported trains. An eighth had dreamed of a very long cow.


    Stranger still, the dream kept a timetable. Volunteers wired to monitors all stirred within the same minute, a
    little after three, but only on nights when the wind was in the north. Microphones in their rooms recorded nothing
    that anyone could hear.


    The breakthrough came from a glass of water. Lying awake at the inn, Ostrander noticed rings trembling on its
    surface, in a rhythm that he knew at once: da-dum, da-dum. He borrowed an earthquake sensor and followed the tremor
    uphill, through a wood, to a hole that had opened after the autumn floods.


    Below it lay a forgotten slate mine, running directly under the main street. When the night air cooled and the north
    wind crossed the opening, the whole tunnel sounded like a blown bottle, on a note too low for human ears. A loose
    iron door, deep inside, supplied the beat. The sleepers' brains, feeling a rumble and needing a reason, had each
    invented the same one.


    Engineers capped the shaft in April, and the dreams stopped that night. Within a month the council had received
    ninety complaints from people who could no longer get to sleep. After a public vote, the cap now has a hatch. The
    train runs on Fridays and Saturdays.

- key: gravel-sieves
  title: Comparison of two gravel sieves finds no notable difference
  genre: science
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    A comparison of two sieves used for sorting gravel has found that they give much the same results, according to a
    technical note issued by the Dunmere Institute of Aggregates. The finding is in line with what was expected, and
    with the findings of three earlier comparisons.


    The two sieves have the same mesh size and are made by the same supplier. One was bought in March and the other in
    September. The comparison was carried out to confirm that results obtained with the first sieve could be recorded in
    the same column as results obtained with the second.


    For the study, forty samples of medium gravel were each divided into two portions. One portion was placed in the
    first sieve and the other portion was placed in the second sieve. Each sieve was then shaken for ten minutes, after
    which the gravel remaining in it was weighed. The procedure was then repeated with the portions the other way round.


    On average, the first sieve retained 48.2 per cent of the gravel and the second sieve retained 48.3 per cent. The
    difference was within the range normally seen when the same sieve is used twice. No pattern was observed with
    respect to the day of the week or the bench on which the work was done.


    The author of the note, Dr Alan Tebb, said that the results applied only to medium gravel and should not be extended
    to medium-fine gravel without further work. He said that there was no particular reason to think that medium-fine
    gravel would behave differently.


    The note recommends that both sieves remain in use and that they continue to be stored on the same shelf. It also
    recommends that the comparison be repeated in two years, or sooner if a third sieve is bought. There are at present
    no plans to buy a third sieve. The full tables of weights are given in an appendix, which is available on request.

- key: unit-abbreviations
  title: Working group issues interim guidance on spacing in table headings
  genre: science
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    A working group of the Regional Association of Testing Laboratories has issued interim guidance on the spacing of
    unit abbreviations in the headings of tables. The guidance replaces the previous interim guidance, and will apply
    until further interim guidance or final guidance is issued.


    The main recommendation is that a single space should be left between the name of a quantity and the bracket that
    contains its unit. This was also the main recommendation of the previous guidance. However, the earlier text said
    that a space "should normally be left", whereas the new text says that a space "should usually be left". The working
    group considers that the meaning is the same.


    The guidance applies to tables in internal reports. It does not apply to tables in external reports, or to lists,
    unless the list is set out in the form of a table. Where a heading runs to two lines, the bracket may be placed on
    either line, provided that the same approach is taken throughout the table or, failing that, throughout most of it.


    The group met on seven occasions and received four responses to its consultation. Two respondents agreed with the
    proposal, one had no view, and one had intended to respond to a different consultation. A summary of the responses
    has been prepared and will be circulated with the minutes.


    The convener of the group, Maureen Stubbs, said that laboratories were not required to follow the guidance and that
    existing tables would not need to be altered. She said that most laboratories were thought to be leaving a space
    already, although figures on this were not collected.


    The group will next turn to the question of whether the word "continued" should be abbreviated when a table carries
    over to a second page. A scoping paper is expected in the autumn. It will not make recommendations, but will set out
    the areas in which recommendations might later be made.

- key: soil-readings
  title: Soil moisture at monitoring plot remains within the usual range
  genre: science
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    Soil moisture at the Low Pelling monitoring plot remained within the usual range during the third quarter, according
    to the latest quarterly bulletin. Readings were slightly higher after it had rained and slightly lower when it had
    not.


    The plot is a level area of grass measuring twenty metres by twenty metres. It contains six probes, which are
    numbered one to six. Each probe takes a reading every hour, and the readings are averaged to give a daily figure.
    The daily figures are then averaged to give a monthly figure, and the monthly figures are averaged to give the
    figure for the quarter.


    The figure for the quarter was 27.4 per cent. This compares with 27.1 per cent in the same quarter of last year and
    27.6 per cent in the same quarter of the year before that. The long-term average for the quarter is 27.4 per cent.
    The bulletin describes the trend as level.


    Probe four did not record a reading for one hour on the ninth of August, while its battery was being changed as
    scheduled. The missing value was estimated from the readings on either side of it, which were identical. The
    batteries of the other probes will be changed in their turn, in accordance with the same schedule.


    The grass was cut on five occasions, to the usual height. The site technician, Graham Noakes, said that the cutting
    had gone ahead as planned and had not affected the readings. A post at the north-east corner of the plot was
    inspected and was found not to need replacing.


    The data will be added to the existing data and kept in the same format. They are not currently used in any research
    project, but are collected in order that the series should be continuous. The bulletin for the fourth quarter will
    be published after the end of the fourth quarter, and is expected to cover October, November and December.

- key: wrong-wedding
  title: He went to the wrong wedding, gave a speech, and never really left
  genre: lifestyle
  condition: interesting
  author: *author
  note: *note
  body: >-
    Felix Amadori knew that something was wrong when the bride came in, because he had never seen her before. His cousin
    was getting married at St Brannock's in East Hallow. He was in the third row of St Brannock's in West Hallow, wedged
    between two weeping aunts.


    "I decided to slip out at the first hymn," he said. "But one of the aunts had taken my hand."


    He was still trying to leave when he was put in the photographs. At the reception, each family assumed that he
    belonged to the other. Then the best man, who had eaten an unwise oyster, pressed a microphone on the nearest person
    in a good suit and ran.


    Amadori, a shy man who inspects lifts for a living, stood up before 140 strangers. "I can honestly say," he began,
    "that in all the time I have known these two, I have never heard them exchange a cross word." It went down well. He
    added that it felt as if he had met them only today. By the time he said that he had not planned to be here, but
    that nobody ever plans the best things, the bride's father was sobbing into a napkin.


    Only one guest was not fooled. The bride's sister, Noor, had drawn up the seating plan. She cornered him by the cake
    and offered a choice: she could expose him, or he could dance with each of the aunts. There were nine.


    "He did all nine, and went back to the first because she had been short-changed by a fade-out," she said. "I
    thought, well, I had better find out his name."


    That was four years ago. On Saturday the two of them were married, in West Hallow, with the cousin as best man. The
    invitations included a map, a grid reference and a photograph of the correct door. One seat in the third row was
    left empty, in case anybody should turn up by mistake.

- key: grandmother-recipe
  title: Grandmother's terrible cookbook turns out to be a wartime code
  genre: lifestyle
  condition: interesting
  author: *author
  note: *note
  body: >-
    For three generations the Belisar family believed that Grandmother Ilka simply could not cook. Her handwritten
    recipe book was brought out at parties for a laugh. One cake calls for forty eggs and no flour. A soup is to be
    "left by the back door until Thursday". The dumplings serve two adults and a child "who must be kept warm".


    Last spring her great-granddaughter Mira decided to cook every recipe for a comic video series. She had reached page
    nine, and set off the smoke alarm twice, when a message arrived from a retired archivist. "Please stop cooking," it
    said. "I do not think these are dumplings."


    The archivist had noticed that the oven temperatures matched the heights of mountain passes near Ilka's village, on
    what was then an occupied border. Cooking times were hours of departure. Eggs were soldiers. Every "serves" was a
    count of the people whom she was about to lead across in the dark.


    It took the pair five months to work through the book. The cake with forty eggs was a warning that a garrison had
    arrived. A pinch of salt meant a bribe. The book had been inspected at least twice, and bears a censor's stamp,
    beside which someone has pencilled, "Pity the husband."


    Added together, the recipes serve 163. Ilka, who died at 94, never said a word about any of them.


    Mira posted the dates online, and the replies have not stopped. In October, seventy descendants of those servings
    met in the village hall. Among them was a man of 86 who remembered being carried through snow inside a woman's coat.
    He was the child in the dumplings.


    One mystery remained: the last recipe, a plum tart, which fitted no pass and no date. The archivist tried every key
    that he knew. Finally, in despair, Mira baked it. "It was perfect," she said. "It is the best thing I have ever
    eaten. She could cook all along."

- key: slowest-race
  title: The marathon runner who took a wrong turn and finished eleven years later
  genre: lifestyle
  condition: interesting
  author: *author
  note: *note
  body: >-
    When Jonah Tarrowby crossed the line of the Saltmarch Marathon on Sunday, the clock showed eleven years, two hours
    and nine minutes. It is thought to be the slowest time ever recorded. He says that he went off too fast.


    Tarrowby, then an exhausted tax adviser of 38, had been running well until the nineteenth mile, where a gust of wind
    had turned an arrow round. He followed it down a lane, over a dune and on to a beach, where an old woman was trying
    to drag a boat into the water by herself. He stopped to push. The boat floated sooner than he expected, and she told
    him that he could either get in or let go.


    "I have thought a lot about why I got in," he said. "I believe that I just wanted to sit down."


    She was the only ferry pilot for the island of Little Orrin, population sixty, and her deckhand had resigned that
    morning. Fog kept Tarrowby there for three days, dressed in shorts and a borrowed cardigan. On the fourth day the
    sun came out, and he telephoned his office to say that it was still foggy.


    He now runs the ferry. He has married the island's doctor, delivered one baby and two calves in mid-channel, and
    been elected mayor against his will. He had quite forgotten the race until his daughter found his number in a drawer
    and asked what his medal looked like. He had recently given her a talk about finishing things.


    The organisers checked their rules and discovered that nobody had ever written down a time limit. So on Sunday he
    was taken back to the same arrow, with the entire island following on bicycles, and ran the last seven miles.


    The old pilot, now 91, held the tape. At the baggage tent, a volunteer disappeared for some minutes and came back
    with his bag. The banana, he reports, had not made it.

- key: hall-chairs
  title: Community hall to keep its current arrangement for stacking chairs
  genre: lifestyle
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    The management committee of Plimstead Community Hall has decided to keep its current arrangement for stacking
    chairs, following a review. Chairs will continue to be stacked in sixes along the left-hand wall of the store room.


    The review was held because the arrangement had not been reviewed for some time. It considered three options:
    stacking the chairs in fives, stacking them in sixes, and stacking them in sevens. Stacking in fives was found to
    produce more stacks, while stacking in sevens was found to produce fewer stacks that were somewhat taller. Stacking
    in sixes fell between the two.


    The hall has eighty-four chairs, of which seventy-two are grey and twelve are a different grey. The two kinds can be
    stacked together, and hirers are not asked to separate them. The chairs were bought some years ago and are described
    in the review as being in a condition consistent with their age.


    Regular hirers were invited to comment by means of a sheet pinned up in the corridor. One comment was received,
    which said that the present arrangement was fine. The committee thanked those who had taken part.


    The secretary, Brenda Coyle, said that the notice on the store room door, which asks hirers to stack the chairs in
    sixes, would remain in place. She said that the committee had considered replacing the notice with a new notice with
    the same wording, but had concluded that the existing one could still be read. The position will be kept under
    review.


    The decision does not affect the folding tables, which are kept along the right-hand wall and are not stacked.
    Hirers are reminded that tables should be returned to the right-hand wall after use, and chairs to the left-hand
    wall. Left and right are as seen from the door when entering the store room. A copy of the review has been placed in
    the folder in the kitchen, with the previous review.

- key: paint-catalogue
  title: Paint supplier makes minor changes to the layout of its trade catalogue
  genre: lifestyle
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    A supplier of interior paint has made a number of minor changes to the layout of its trade catalogue. The range of
    paints is the same as before, as are the prices, the sizes of the tins and the arrangements for delivery.


    In the new edition, published by Corley Coatings, the section on undercoats comes before the section on primers. In
    the previous edition it came after. The company said that the two sections were of similar length and that the
    change had therefore had little effect on the page numbers of the later sections, most of which have moved by one
    page or not at all.


    The table of beige shades, which formerly occupied the lower half of page fourteen, now occupies the upper half of
    page fifteen. It lists the same nine shades in the same order, from Beige 1 to Beige 9. As in earlier editions, the
    shades are not illustrated, and customers who wish to see them are referred to a separate card.


    The margins have been widened by two millimetres on the inner edge and narrowed by two millimetres on the outer
    edge. The width of the text is accordingly unchanged. The paper is of the same weight as before, but is obtained
    from a different branch of the same wholesaler.


    The company's catalogue coordinator, Neil Prosser, said that customers were unlikely to notice the changes. He said
    that those who had the previous edition could go on using it, since the product codes were the same, and that those
    who had the edition before that could go on using that one too.


    Copies will be sent to account holders with their next statement, unless they have asked not to receive one. Account
    holders who have asked not to receive one, but who would now like to, should complete the form at the back of the
    catalogue. A further edition is planned for next year and is expected to be similar.

- key: bin-calendar
  title: Household bin collection days to stay the same in most streets
  genre: lifestyle
  condition: uninteresting
  author: *author
  note: *note
  body: >-
    Household bin collection days in the district of Ansley Vale will stay the same in most streets next year, the
    council has confirmed. In the remaining streets they will also stay the same, but the confirmation for those streets
    is being issued separately.


    Households whose bins are collected on a Monday will continue to have them collected on a Monday. The same applies
    to households whose bins are collected on a Tuesday, a Wednesday or a Thursday. Friday collections will take place
    on Fridays. General waste and recycling will be collected in alternate weeks, which are referred to as week A and
    week B.


    The council said that residents who were unsure whether a given week was week A or week B could work this out from
    the previous week. If the previous week was week A, the current week will be week B. If the previous week was week
    B, the current week will be week A. The information is also shown on the collection calendar.


    The calendar will be the same size as this year's and will be folded in the same way. The dates have been updated to
    those of next year. A footnote that used to appear at the bottom left now appears at the bottom right, and the
    telephone number, which has not changed, is given twice.


    The waste services liaison officer, Pauline Webb, said that bins should be placed at the edge of the property by
    seven in the morning, as at present, with the lid closed and the handle facing the road. After a bin has been
    emptied, it should be taken back in. She said that most residents were already doing this.


    Residents do not need to take any action as a result of the announcement. Those who would like written confirmation
    that no action is needed can request it from the council, and should allow up to twenty working days for a reply.
