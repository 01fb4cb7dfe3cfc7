# Written and drawn by a language model. The sites, firms and places are invented.

- key: ferry-site
  type: navigational
  description: Find the official home page of the company that runs the Orrin Island ferry.
  query: orrin island ferry
  results:
  - title: 'Orrin Island Ferry Company: sailings, fares and booking'
    url: www.orrinferry.example
    snippet: The official site. Up to six crossings a day from Saltmarch pier. Book a place for a car or bicycle,
      and see today's sailings.
    image:
      file: ferry.png
      alt: A ferry at sea
    correct: true
  - title: Getting to Orrin Island
    url: www.visitorrin.example/travel
    snippet: Most visitors arrive by ferry, which takes fifty minutes. Read our advice on parking, tides and what
      to do if the fog comes in.
  - title: 'Orrin Island ferry: 412 traveller reviews'
    url: www.tripnotes.example/orrin-ferry
    snippet: '"Sit on the left for the seals." Passengers rate the crossing, the café and the crew.'
    image:
      file: lighthouse.png
      alt: A lighthouse on a rock
  - title: Compare ferry tickets to Orrin
    url: www.crossingfinder.example/orrin
    snippet: We search forty operators to find your fare. A booking fee applies to all tickets.
  - title: Orrin ferry to get a new engine
    url: www.saltmarchpost.example/news/ferry-engine
    snippet: The island's only boat will be out of service for two weeks in February, the company has said.
  - title: Orrin Island
    url: www.openalmanac.example/Orrin_Island
    snippet: Orrin is a low island of about nine square kilometres, linked to the mainland by a ferry since the
      age of sail.
  - title: The Ferry Inn, Orrin
    url: www.ferryinnorrin.example
    snippet: Six rooms and a fire, two minutes from the slipway. Dogs are welcome in the bar.
  - title: Old ferries of the Orrin route
    url: www.shipspotters.example/orrin
    snippet: Members' photographs and notes on the five vessels that have worked the crossing.

- key: library-login
  type: navigational
  description: Find the page where members of Wendle Public Library sign in to renew their books.
  query: wendle library my account
  results:
  - title: Wendle Public Library
    url: www.wendlelibrary.example
    snippet: Opening hours, events and the catalogue for the central library and its four branches.
  - title: 'Sign in to your account: Wendle Public Library'
    url: account.wendlelibrary.example/sign-in
    snippet: Enter your card number and PIN to renew loans, reserve titles and pay charges.
    correct: true
  - title: Join the library
    url: www.wendlelibrary.example/join
    snippet: Membership is free to anyone who lives, works or studies in Wendle. Bring proof of your address.
  - title: 'Library account: Wendle College'
    url: library.wendlecollege.example/account
    snippet: Students and staff can sign in with their college email address to see their loans.
  - title: Cannot get into my library account
    url: www.wendlechat.example/t/library-pin
    snippet: Has anyone else been locked out since the new system came in? Fourteen replies.
  - title: Friends of Wendle Library
    url: www.wendlefriends.example
    snippet: We raise money for story time and run the second-hand book sale every spring.
  - title: Library ends fines for children
    url: www.wendleherald.example/library-fines
    snippet: Young readers will no longer be charged for late books, councillors agreed last night.
  - title: Libraries near Wendle
    url: www.townlistings.example/wendle/libraries
    snippet: Addresses, telephone numbers and directions for seven libraries in the area.

- key: observatory-site
  type: navigational
  description: Find the official home page of Mount Carrow Observatory.
  query: mount carrow observatory
  results:
  - title: Mount Carrow Observatory
    url: www.carrowobservatory.example
    snippet: Welcome to the observatory's own site. Learn about our telescopes and research, and plan a visit
      to the summit.
    image:
      file: dome.png
      alt: An observatory dome at night
    correct: true
  - title: 'Mount Carrow Observatory: history and instruments'
    url: www.openalmanac.example/Mount_Carrow_Observatory
    snippet: An astronomical observatory at 2,140 metres, known for its long survey of variable stars.
  - title: Stargazing tours to Mount Carrow
    url: www.nightcoach.example/carrow
    snippet: An independent evening coach trip with blankets, soup and a guide. Departs from the town square.
  - title: Walking up Mount Carrow
    url: www.hillroutes.example/carrow
    snippet: A steep eleven-kilometre route that ends at the observatory gate. Allow five hours.
    image:
      file: mountain.png
      alt: A snow-capped mountain
  - title: Mount Carrow summit forecast
    url: www.peakweather.example/carrow
    snippet: Cloud, wind and temperature at the top for the next six days.
  - title: Carrow Amateur Astronomers
    url: www.carrowastro.example
    snippet: We meet on the first Monday of the month in the school hall. Beginners can borrow a telescope.
  - title: Observatory finds a comet on its birthday
    url: www.skyweekly.example/carrow-comet
    snippet: Staff at Mount Carrow had just cut the cake when the alert came through.
  - title: Observatory View Cabins
    url: www.observatoryview.example
    snippet: Timber cabins under dark skies, ten minutes by car from the foot of Mount Carrow.

- key: bank-contact
  type: navigational
  description: Find Halden Mutual Bank's own page for reporting a lost card.
  query: halden mutual lost card
  results:
  - title: 'Report a lost or stolen card: Halden Mutual'
    url: www.haldenmutual.example/cards/lost
    snippet: Freeze your card at once, or call us at any hour. A new card will reach you within three working
      days.
    correct: true
  - title: 'Halden Mutual: accounts, savings and mortgages'
    url: www.haldenmutual.example
    snippet: A bank owned by its members. Compare our accounts or find your nearest branch.
  - title: Halden Mutual telephone numbers
    url: www.numberlookup.example/halden-mutual
    snippet: We connect your call for a fee. This directory has no link with the companies listed.
  - title: What to do when you lose a bank card
    url: www.pennywise.example/guides/lost-card
    snippet: Five steps to take in the first hour, and your rights if someone else spends your money.
  - title: Halden Mutual replaced my card in a day
    url: www.ratemybank.example/halden
    snippet: Customers describe their experience of the bank's service. Average score 4.1 out of 5.
  - title: 'Lost property: Halden Buses'
    url: www.haldenbuses.example/lost-property
    snippet: Cards and wallets found on our buses are kept at the depot for one month.
  - title: Card protection from four a month
    url: www.walletguard.example
    snippet: One call cancels all your cards, whichever bank they come from.
  - title: Halden Mutual to close two branches
    url: www.haldentimes.example/business/branches
    snippet: The bank says that nine in ten customers now manage their cards by phone.

- key: bicycle-maker
  type: navigational
  description: Find the official home page of the bicycle maker Tolley & Wick.
  query: tolley and wick bicycles
  results:
  - title: Tolley & Wick bicycles in stock
    url: www.spokehouse.example/brands/tolley-wick
    snippet: Try the full range at our shop. Free first service with every new bicycle.
    image:
      file: bicycle.png
      alt: A red bicycle
  - title: 'Tolley & Wick: bicycles built in Caldermouth'
    url: www.tolleyandwick.example
    snippet: The maker's official site. See our town and touring models, choose a colour and register your frame.
    correct: true
  - title: Tolley & Wick Roamer review
    url: www.pedalpress.example/reviews/roamer
    snippet: Heavy, handsome and apparently impossible to break. We rode it for a thousand kilometres.
    image:
      file: helmet.png
      alt: A cycling helmet
  - title: Used Tolley & Wick bicycles
    url: www.secondspin.example/tolley-wick
    snippet: Thirty-eight listings from private sellers, updated every hour.
  - title: Tolley & Wick Owners' Club
    url: www.twowners.example
    snippet: Rides, spare parts and a register of frame numbers, run by enthusiasts.
  - title: How two teachers started a bicycle factory
    url: www.makersjournal.example/tolley-wick
    snippet: The founders talk about their first frame, which they brazed in a school workshop.
  - title: Mudguards to fit Tolley & Wick
    url: www.partsbin.example/mudguards/tw
    snippet: Compatible guards, racks and stays, sent the same day.
  - title: Working at Tolley & Wick
    url: www.jobglass.example/tolley-and-wick
    snippet: Pay, interviews and reviews from current and former staff.

- key: university-admissions
  type: navigational
  description: Find the undergraduate admissions page on Essary University's own site.
  query: essary university undergraduate admissions
  results:
  - title: 'Undergraduate admissions: Essary University'
    url: www.essary.example/admissions/undergraduate
    snippet: Entry requirements, closing dates and how to apply for a first degree with us.
    correct: true
  - title: 'Postgraduate admissions: Essary University'
    url: www.essary.example/admissions/postgraduate
    snippet: How to apply for a master's degree or a doctorate, and where to find funding.
  - title: 'Essary University: ranking and acceptance rate'
    url: www.campuscompare.example/essary
    snippet: See how Essary compares with similar universities on cost, teaching and jobs.
  - title: Essary applicants' thread
    url: www.studentlounge.example/t/essary-offers
    snippet: Has anyone heard back yet? Share your course and your offer here.
  - title: 'Admissions: Essary Technical College'
    url: www.essarytech.example/apply
    snippet: Practical courses in engineering, catering and care. Apply at any time of year.
  - title: Get into Essary with our tutors
    url: www.offercoach.example/essary
    snippet: Help with statements and interviews from recent graduates. The first call is free.
  - title: Essary Students' Union
    url: www.essaryunion.example
    snippet: Clubs, advice and events for everyone who studies at Essary.
  - title: Record number apply to Essary
    url: www.portessarynews.example/applications
    snippet: Applications for first degrees rose by a tenth this year, led by marine biology.

- key: theatre-tickets
  type: navigational
  description: Find the Lantern Theatre's own box office page.
  query: lantern theatre box office
  results:
  - title: 'Box office: The Lantern Theatre'
    url: www.lanterntheatre.example/box-office
    snippet: Buy direct from the theatre with no booking fee. Choose your seat online, or call in from ten until
      the curtain rises.
    image:
      file: stage.png
      alt: A stage with red curtains
    correct: true
  - title: Lantern Theatre tickets, resale
    url: www.seatswap.example/lantern-theatre
    snippet: Tickets from other fans for sold-out nights. Prices may be above face value.
    image:
      file: ticket.png
      alt: Two tickets
  - title: Lantern Theatre seating plan and tips
    url: www.bestseat.example/lantern
    snippet: Which rows have leg room, and which are behind the pillar.
  - title: What is on in Harnby this week
    url: www.harnbyguide.example/theatre
    snippet: Listings for the Lantern, the Corn Hall and the Studio.
  - title: 'Review: The Salt Wife at the Lantern'
    url: www.stagedoor.example/reviews/salt-wife
    snippet: A small play with a huge storm in it. Four stars.
  - title: Lantern Youth Theatre
    url: www.lanternyouth.example
    snippet: Saturday drama classes for ages seven to sixteen. No audition is needed.
  - title: Where to eat near the Lantern Theatre
    url: www.tablefinder.example/near/lantern
    snippet: Twelve restaurants with an early menu, all within a five-minute walk.
  - title: 'Magic Lantern Cinema: book now'
    url: www.magiclantern.example/tickets
    snippet: Two screens of new and classic films, with sofas.

- key: kettle-support
  type: navigational
  description: Find the page on Brindle Appliances' own site where you can download its manuals.
  query: brindle appliances support manuals
  results:
  - title: Brindle manuals, free to view
    url: www.manualheap.example/brindle
    snippet: 214 manuals uploaded by our users. Register to remove the advertisements.
  - title: 'Manuals and downloads: Brindle Support'
    url: support.brindle.example/manuals
    snippet: Enter your model number to get the current instructions for any Brindle appliance.
    correct: true
  - title: Brindle Appliances
    url: www.brindle.example
    snippet: Kettles, toasters and mixers made to be mended. Explore the new range.
  - title: 'Register your guarantee: Brindle Support'
    url: support.brindle.example/guarantee
    snippet: Register within thirty days of purchase to get a third year of cover.
  - title: Brindle kettle keeps switching off
    url: www.fixitforum.example/t/brindle-k2
    snippet: I have lost the manual. Is the flashing light a fault, or does it want descaling?
  - title: Spares for Brindle appliances
    url: www.sparesdepot.example/brindle
    snippet: Filters, lids, beaters and seals for models old and new.
  - title: Appliance repairs in your area
    url: www.mendwell.example/brindle
    snippet: Independent engineers who know Brindle machines. No charge for calling out.
  - title: The best kettles, tested
    url: www.homeverdict.example/kettles
    snippet: We boiled nine hundred litres. A Brindle came second.

- key: garden-site
  type: navigational
  description: Find the official home page of Fenwick Hollow Botanic Garden.
  query: fenwick hollow botanic garden
  results:
  - title: Fenwick Hollow Botanic Garden
    url: www.fenwickhollow.example
    snippet: 'Our official site: opening times, tickets, what is in flower today and how to support the collection.'
    image:
      file: glasshouse.png
      alt: A glasshouse
    correct: true
  - title: A day at Fenwick Hollow with children
    url: www.smallboots.example/fenwick-hollow
    snippet: The giant lily pads were a hit, and the café has high chairs. Here is our route.
  - title: 'Fenwick Hollow Botanic Garden: visitor reviews'
    url: www.tripnotes.example/fenwick-hollow
    snippet: '"Go in May for the tulips." Read 960 reviews and see visitors'' pictures.'
    image:
      file: tulips.png
      alt: Three tulips
  - title: Fenwick Garden Centre
    url: www.fenwickgardencentre.example
    snippet: Plants, pots and compost at the Hollow Road roundabout. Open seven days.
  - title: Fenwick Hollow Botanic Garden
    url: www.openalmanac.example/Fenwick_Hollow
    snippet: A garden of thirty hectares, laid out in a former quarry and noted for its ferns.
  - title: Two for one at Fenwick Hollow
    url: www.daysoutdeals.example/fenwick
    snippet: Print this voucher and show it with your train ticket.
  - title: Weddings in the Palm House
    url: www.venuebook.example/fenwick-hollow
    snippet: Ask our agents for a quotation. The room seats up to ninety guests.
  - title: Rare flower opens after twelve years
    url: www.wendleherald.example/rare-flower
    snippet: Crowds queued at the botanic garden to see it, and to smell it.

- key: parcel-tracking
  type: navigational
  description: Find the parcel tracking page on the courier Swiftlark's own site.
  query: swiftlark track parcel
  results:
  - title: 'Track your parcel: Swiftlark'
    url: www.swiftlark.example/track
    snippet: Type your twelve-digit number to see where your parcel is and when our driver will arrive.
    correct: true
  - title: Track Swiftlark and 600 other couriers
    url: www.anyparcel.example/swiftlark
    snippet: One independent search box for all your deliveries. Get our app for alerts.
  - title: 'Send a parcel: Swiftlark'
    url: www.swiftlark.example/send
    snippet: Get a price, print a label and drop your parcel at a local shop.
  - title: What do Swiftlark's tracking messages mean?
    url: www.shopsmart.example/swiftlark-status
    snippet: From "at the hub" to "with a neighbour", each message explained.
  - title: Is Swiftlark down?
    url: www.outagewatch.example/swiftlark
    snippet: Users' reports of trouble with the site over the past day.
  - title: Warning over false Swiftlark texts
    url: www.haldentimes.example/parcel-texts
    snippet: The courier says that it never asks for a payment by text message.
  - title: Drive for Swiftlark
    url: careers.swiftlark.example
    snippet: Choose your days and deliver in your own area. A van is provided.
  - title: Swiftlark drop-off points
    url: www.townlistings.example/swiftlark
    snippet: Shops and lockers near you, with their opening hours.

- key: lighthouse-height
  type: informational
  description: Find out how tall the tower of Gannet Point Lighthouse is.
  query: gannet point lighthouse height
  results:
  - title: Visit Gannet Point Lighthouse
    url: www.gannetpoint.example/visit
    snippet: Climb to the lamp room for views along the whole coast. Open from spring to autumn.
    image:
      file: lighthouse.png
      alt: A lighthouse on a rock
  - title: 'Gannet Point Lighthouse: facts and figures'
    url: www.lightsregister.example/gannet-point
    snippet: The granite tower is 41 metres tall and has 187 steps. Its light flashes twice every fifteen seconds.
    correct: true
  - title: Gannet Point cliff walk
    url: www.hillroutes.example/gannet-point
    snippet: The path follows cliffs up to 90 metres high before it drops to the lighthouse.
  - title: Boat trips round Gannet Point
    url: www.sealtrips.example
    snippet: See the lighthouse and the bird colonies from the water. Trips last two hours.
    image:
      file: ferry.png
      alt: A ferry at sea
  - title: Stay in the keeper's cottage
    url: www.coastlets.example/gannet-point
    snippet: Sleeps four. Earplugs are supplied for foggy nights.
  - title: Tide heights at Gannet Point
    url: www.tidetable.example/gannet-point
    snippet: High and low water for the next seven days.
  - title: The last keeper remembers
    url: www.saltmarchpost.example/last-keeper
    snippet: '"You never forgot your glasses at the top twice," he says of his thirty years there.'
  - title: Gannet Point lighthouse model kit
    url: www.tinyharbour.example/kits/gannet
    snippet: A card model that stands 28 centimetres high when built.

- key: bread-dense
  type: informational
  description: Your home-made bread keeps coming out heavy. Find a page that explains the likely causes.
  query: why is my bread dense
  results:
  - title: Easy white loaf
    url: www.crumbandcrust.example/white-loaf
    snippet: A recipe for beginners with four ingredients and no special equipment.
  - title: Six reasons why bread turns out dense
    url: www.bakersbench.example/dense-bread
    snippet: Old yeast, too much flour and too short a rise are the usual causes. Here is how to tell which one
      is yours.
    correct: true
  - title: Dense, dark rye bread
    url: www.northernoven.example/rye
    snippet: This loaf is meant to be heavy. Slice it thinly and keep it for a week.
  - title: My loaf is a brick, help
    url: www.kitchentalk.example/t/brick
    snippet: Third attempt, same result. Picture attached. Nobody has replied yet.
  - title: Bread machines on sale
    url: www.homeverdict.example/bread-machines
    snippet: Wake up to a light loaf every morning. Our pick of this year's machines.
  - title: Ten things to do with failed bread
    url: www.wastenot.example/bread
    snippet: Crumbs, croutons and a very good pudding.
  - title: Is dense bread better for you?
    url: www.plainnutrition.example/bread
    snippet: A dietitian compares the fibre in five kinds of loaf.
  - title: One-day baking classes
    url: www.bakersbench.example/classes
    snippet: Learn to knead, shape and bake in a group of eight. Lunch is included.

- key: tomato-leaves
  type: informational
  description: The lower leaves of your tomato plant are turning yellow. Find out what could be causing it.
  query: tomato plant leaves turning yellow
  results:
  - title: 'Yellow leaves on tomatoes: causes and cures'
    url: www.plotdoctor.example/tomato-yellow-leaves
    snippet: When the lowest leaves yellow first, suspect a lack of nitrogen or too much water. Use our chart
      to check.
    image:
      file: tomato.png
      alt: A tomato plant in a pot
    correct: true
  - title: The best yellow tomatoes to grow
    url: www.seedshelf.example/yellow-tomatoes
    snippet: Eight sweet golden varieties for pots and borders.
  - title: Liquid tomato feed, one litre
    url: www.fenwickgardencentre.example/tomato-feed
    snippet: Makes two hundred litres. Order by noon for delivery tomorrow.
  - title: How to grow tomatoes under glass
    url: www.greenfingers.example/tomatoes
    snippet: Sowing, potting on and pinching out, month by month.
    image:
      file: glasshouse.png
      alt: A glasshouse
  - title: Why leaves turn yellow in autumn
    url: www.curiouskids.example/autumn-leaves
    snippet: Trees take back their green colouring before winter, which lets other colours show.
  - title: Tomato leaves curling upwards
    url: www.allotmentchat.example/t/curl
    snippet: They are still green, but rolled like cigars. Is it the heat?
  - title: Can you eat tomato leaves?
    url: www.kitchentalk.example/tomato-leaves
    snippet: Some cooks add a sprig to their sauce. We look at the evidence.
  - title: My tomato diary, week nine
    url: www.balconyplot.example/week-9
    snippet: First flowers, one casualty and a visit from a pigeon.

- key: bridge-opened
  type: informational
  description: Find out in which year the Aldwick Bridge was first opened.
  query: when did the aldwick bridge open
  results:
  - title: 'Aldwick Bridge: is it open today?'
    url: www.roadwatch.example/aldwick-bridge
    snippet: Live news of closures, high winds and queues in both directions.
  - title: Aldwick Bridge reopens after repairs
    url: www.haldentimes.example/bridge-reopens
    snippet: Traffic returned on Monday after eleven weeks of work on the cables.
  - title: A history of the Aldwick Bridge
    url: www.aldwickheritage.example/bridge
    snippet: Begun in 1927, the bridge was opened in May 1931, when a flock of sheep was the first to cross.
    correct: true
  - title: Pay the Aldwick Bridge toll
    url: www.aldwicktoll.example
    snippet: Pay online by midnight on the day after you cross.
  - title: Aldwick Bridge Club
    url: www.aldwickbridgeclub.example
    snippet: Friendly card play every Wednesday since 1974. Partners can be found for visitors.
  - title: Aldwick Bridge ten-kilometre run
    url: www.runcalendar.example/aldwick
    snippet: Entries open in January for the only race that crosses the estuary.
  - title: Prints of the Aldwick Bridge
    url: www.wallworthy.example/aldwick
    snippet: The bridge at dawn, in mist and under snow. Framed or unframed.
  - title: Does Aldwick need a second bridge?
    url: www.transportviews.example/aldwick
    snippet: Planners say that a new crossing could open within fifteen years.

- key: puncture-repair
  type: informational
  description: Find step-by-step instructions for mending a punctured bicycle tyre yourself.
  query: how to mend a bicycle puncture
  results:
  - title: Puncture repairs while you wait
    url: www.spokehouse.example/workshop
    snippet: Bring your wheel to our workshop and we will have you riding in twenty minutes.
    image:
      file: bicycle.png
      alt: A red bicycle
  - title: Mend a puncture in eight steps
    url: www.pedalpress.example/how-to/puncture
    snippet: Take off the wheel, lever off the tyre, find the hole and patch it. Each step has a picture.
    correct: true
  - title: Puncture repair kit with levers
    url: www.partsbin.example/repair-kit
    snippet: Six patches, glue, sandpaper and two levers in a tin.
    image:
      file: toolkit.png
      alt: A repair kit with patches and a spanner
  - title: The toughest tyres, tested
    url: www.pedalpress.example/reviews/tyres
    snippet: We rode twelve pairs over glass and thorns to see which lasted.
  - title: Can a car tyre be repaired?
    url: www.motorhelp.example/punctures
    snippet: It depends on where the nail went in. A garage will need to look inside.
  - title: Three punctures in one week
    url: www.cyclechatter.example/t/three
    snippet: Is it bad luck, or is the council cutting the hedges again?
  - title: Breakdown cover for cyclists
    url: www.riderescue.example
    snippet: Stuck at the roadside? We will take you and your bicycle home.
  - title: Who invented the air-filled tyre?
    url: www.curiouskids.example/tyres
    snippet: Early bicycles were so bumpy that people called them boneshakers.

- key: museum-free
  type: informational
  description: Find out on which day the Orlath Gallery can be visited free of charge.
  query: orlath gallery free entry day
  results:
  - title: The Orlath Gallery
    url: www.orlathgallery.example
    snippet: Four centuries of sea painting on the harbour front. See what is on.
  - title: 'Tickets and prices: The Orlath Gallery'
    url: www.orlathgallery.example/prices
    snippet: Adults pay nine, and children nothing. Entry is free for everyone on the first Sunday of each month.
    correct: true
  - title: Twenty free things to do in Port Essary
    url: www.thriftytrips.example/port-essary
    snippet: Beaches, markets, a ruined fort and the best bench for sunsets.
  - title: 'Orlath Gallery shop: free delivery'
    url: shop.orlathgallery.example
    snippet: Prints, cards and books, sent free when you spend thirty or more.
  - title: 'Call for entries: the Orlath Prize'
    url: www.artopenings.example/orlath-prize
    snippet: Painters under thirty may enter one work at no charge until the last day of June.
  - title: Free parking near the Orlath Gallery
    url: www.parkhere.example/orlath
    snippet: Three streets with no meters, all within ten minutes on foot.
  - title: Should galleries be free?
    url: www.portessarynews.example/opinion/galleries
    snippet: Our columnist says that charging at the door costs the town more than it raises.
  - title: 'Orlath Gallery: visitor reviews'
    url: www.tripnotes.example/orlath-gallery
    snippet: '"Small but lovely. Count the seagulls." Read 310 reviews.'

- key: moon-red
  type: informational
  description: Find an explanation of why the Moon looks red during a lunar eclipse.
  query: why does the moon turn red in an eclipse
  results:
  - title: Dates of the next lunar eclipses
    url: www.skyweekly.example/eclipse-dates
    snippet: When and where to see each eclipse of the coming ten years.
    image:
      file: moon.png
      alt: A red Moon among stars
  - title: How to photograph a red Moon
    url: www.shutterschool.example/eclipse
    snippet: Use a tripod and a long lens, and be ready to change your exposure quickly.
  - title: Why the eclipsed Moon is red
    url: www.carrowobservatory.example/learn/red-moon
    snippet: The Earth's air scatters blue light and bends the remaining red light into its shadow, where it falls
      on the Moon.
    image:
      file: dome.png
      alt: An observatory dome at night
    correct: true
  - title: Red Moon, a novel
    url: www.pagesandco.example/red-moon
    snippet: The third book in the Eclipse Harbour series, now in paperback.
  - title: What the eclipse means for your star sign
    url: www.dailystars.example/eclipse
    snippet: A time for endings, beginnings and tidying cupboards.
  - title: Why is Mars red?
    url: www.curiouskids.example/mars
    snippet: The planet's dust is full of rusted iron.
  - title: Readers' pictures of last night's eclipse
    url: www.wendleherald.example/eclipse-pictures
    snippet: The clouds parted just in time over much of the county.
  - title: Glasses for solar eclipses
    url: www.safeskies.example/glasses
    snippet: Protect your eyes when you look at the Sun. Sold in packs of five.

- key: train-bicycle
  type: informational
  description: Find out whether you need a reservation to take a bicycle on a Vale Railway train.
  query: vale railway bicycles on trains rules
  results:
  - title: 'Travelling with a bicycle: Vale Railway'
    url: www.valerailway.example/help/bicycles
    snippet: Bicycles go free, but need a reservation on weekdays before ten. Folding ones may be taken at any
      time.
    correct: true
  - title: Cycle parking at our stations
    url: www.valerailway.example/stations/cycle-parking
    snippet: Covered racks at thirty stations, and lockers to rent at six.
  - title: The Old Vale Railway cycle path
    url: www.hillroutes.example/old-vale-line
    snippet: Twenty level kilometres along a disused branch line, with two tunnels.
  - title: 'Reserve a seat: Vale Railway'
    url: www.valerailway.example/seats
    snippet: Choose a window, a table or the quiet coach when you book.
  - title: Bicycle hire at Ansley station
    url: www.ansleycycles.example
    snippet: Step off the train and ride away. Helmets and maps are included.
  - title: Cyclists call for more room on trains
    url: www.transportviews.example/cycle-spaces
    snippet: Campaigners say that two spaces on each train are too few.
  - title: Dogs, prams and luggage
    url: www.valerailway.example/help/luggage
    snippet: You may bring two dogs and three bags without charge.
  - title: The best folding bicycles for commuters
    url: www.pedalpress.example/reviews/folding
    snippet: Five that fit behind a train seat.

- key: mountain-time
  type: informational
  description: Find out how many hours it takes to walk to the top of Mount Carrow and back.
  query: how long to climb mount carrow
  results:
  - title: Mount Carrow
    url: www.openalmanac.example/Mount_Carrow
    snippet: A mountain of 2,140 metres, the highest in its range. It was first surveyed in 1840.
    image:
      file: mountain.png
      alt: A snow-capped mountain
  - title: 'Mount Carrow by the south path: route and timings'
    url: www.hillroutes.example/carrow/south-path
    snippet: Most walkers need three hours to go up and two to come down. There is no water after the second gate.
    correct: true
  - title: Runner breaks the Mount Carrow record
    url: www.runcalendar.example/news/carrow
    snippet: She reached the summit cairn in 58 minutes, and said that she had stopped to tie a lace.
  - title: Camping at the foot of Mount Carrow
    url: www.pitchfinder.example/carrow
    snippet: A quiet field with hot showers, close to the start of the path.
    image:
      file: tent.png
      alt: A tent beside a pine tree
  - title: Driving to the observatory
    url: www.carrowobservatory.example/directions
    snippet: The summit road takes 35 minutes, and closes when there is snow.
  - title: Rock climbs on Carrow's north face
    url: www.cragbook.example/carrow
    snippet: Forty routes for experienced climbers with ropes.
  - title: What to pack for a day in the hills
    url: www.trailkit.example/day-list
    snippet: Layers, a map, a torch and more lunch than you think.
  - title: Mount Carrow summit forecast
    url: www.peakweather.example/carrow
    snippet: Hour-by-hour cloud, wind and temperature at the top.

- key: paint-disposal
  type: informational
  description: You live in Ansley Vale. Find out where you can take leftover paint for disposal.
  query: ansley vale dispose of old paint
  results:
  - title: 'Bin collection days: Ansley Vale Council'
    url: www.ansleyvale.example/bins
    snippet: Enter your street to see when your bins are emptied.
  - title: How long does paint keep?
    url: www.handyhome.example/old-paint
    snippet: An unopened tin can last for years. Here is how to tell when it has gone off.
  - title: 'Paint, oil and chemicals: Ansley Vale Council'
    url: www.ansleyvale.example/waste/paint
    snippet: Take up to five tins to the Mill Lane recycling centre, from Thursday to Sunday. Never pour paint
      down a drain.
    correct: true
  - title: How to strip old paint from wood
    url: www.handyhome.example/stripping
    snippet: 'Heat, chemicals or sandpaper: which to use, and how to stay safe.'
  - title: Skip hire in Ansley Vale
    url: www.valeskips.example
    snippet: Skips of all sizes, delivered the same day. We cannot accept paint, tyres or batteries.
  - title: 'Paint disposal: Harnby Borough'
    url: www.harnby.example/recycling/paint
    snippet: This service is for Harnby residents only. Bring proof of your address.
  - title: Painters and decorators in Ansley Vale
    url: www.townlistings.example/ansley-vale/decorators
    snippet: Nineteen local firms, with customers' ratings.
  - title: Tins dumped in a country lane
    url: www.ansleyecho.example/dumped-paint
    snippet: The council is asking for witnesses after sixty tins were left in a ditch.
