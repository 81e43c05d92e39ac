# The kinds of thing in generated houses, and their models in Debian's sweethome3d-furniture.
# Models are LIBRARY/NAME. Reporting houses use only `report` models, all others only `train`.
# A `target` can be searched for in `scoa evaluate houses`.
# A `surface` takes small things on top. `elevation` hangs a thing on the wall, in metres.
libraries: {cc0: BlendSwap-CC-0, by: BlendSwap-CC-BY, kl: KatorLegaz, sc: Scopia}
kinds:
  bed:
    target: true
    train: [cc0/bed1, cc0/bedWithTexture, by/juniorBed, sc/bed1]
    report: [cc0/bed2, cc0/bed3, by/lettoCloud, sc/iron_bed]
  sofa:
    target: true
    train: [cc0/couch, cc0/winchesterSofa, kl/mid-century-sofa, sc/simple_sofa, sc/burlap_sofa]
    report: [cc0/sofa2, by/sofa3, sc/clear_sofa, sc/beige_sofa, sc/leather_sofa]
  armchair:
    target: true
    train: [cc0/armchair2, by/fotel, sc/armchair2]
    report: [cc0/winchesterArmchair, sc/armchair, sc/armchair3]
  office chair:
    target: true
    train: [kl/office-chair, sc/kids_desk_chair]
    report: [sc/office_chair]
  television:
    target: true
    train: [cc0/led_tv, sc/wall-flat-tv]
    report: [sc/tv]
  toilet:
    target: true
    train: [cc0/toiletsUnit, by/modernToilet]
    report: [by/toilets_unit_jay_hardy]
  bathtub:
    target: true
    train: [by/bath_jay_hardy, sc/corner_bathtub]
    report: [sc/islandBath]
  sink:
    target: true
    train: [cc0/washbasin, cc0/modernVanity]
    report: [by/washbasin_jay_hardy, sc/bathroom_vanity]
  refrigerator:
    target: true
    train: [cc0/refrigerator, kl/fridge]
    report: [cc0/largeFridge]
  oven:
    target: true
    train: [cc0/oven]
    report: [by/largeStove]
  washing machine:
    target: true
    train: [by/washing_machine, sc/dryer_machine]
    report: [sc/clothes_washing_machine]
  wardrobe:
    target: true
    train: [by/wardrobe, cc0/wardrobeWithSlidingDoors]
    report: [by/wardrobe2, sc/wardrobe1]
  bookshelf:
    target: true
    train: [by/bookcase, cc0/bookcase]
    report: [kl/full-bookcase]
  piano:
    target: true
    train: [cc0/pianoAQueue]
    report: [by/piano]
  fireplace:
    target: true
    train: [sc/fireplace2]
    report: [sc/fireplace1]
  bicycle:
    target: true
    train: [by/bike]
    report: [sc/bicycle]
  potted plant:
    target: true
    train: [cc0/plant, by/mediumIndoorPlant, by/decorativePlant]
    report: [cc0/decorativePlant, sc/maceta, by/yuccaPlant]
  trash can:
    target: true
    train: [cc0/dustbin]
    report: [kl/bullet-trash-can]
  cardboard box:
    target: true
    train: [sc/cardboard-box]
    report: [sc/open-cardboard-box]
  ball:
    target: true
    train: [cc0/basketball]
    report: [by/ballonFoot]
  shoes:
    target: true
    train: [sc/sneakers, sc/woman_shoes]
    report: [sc/mocassin]
  towel:
    target: true
    elevation: 0.7
    train: [cc0/towel2, sc/com_bath3]
    report: [cc0/towel3]
  lamp:
    target: true
    train: [cc0/desklamp, sc/little_lamp1, sc/desk_lamp1]
    report: [by/lamp, sc/little_lamp2, sc/livingroom_lamp1]
  fan:
    target: true
    train: [cc0/tableFan]
    report: [cc0/riggedFan]
  laptop:
    target: true
    train: [by/laptop]
    report: [kl/apple-ibook-2001]
  coffee maker:
    target: true
    train: [cc0/coffeeBrewer, sc/coffee_machine]
    report: [kl/coffee-maker]
  wine bottle:
    target: true
    train: [kl/red-wine-bottle-01]
    report: [sc/wine_bottle]
  fruit bowl:
    target: true
    train: [sc/bowlWithFruits]
    report: [sc/apples]
  vase:
    target: true
    train: [sc/vase2, sc/jar]
    report: [sc/vase3, sc/vase1]
  mug:
    target: true
    train: [kl/coffee-mug]
    report: [sc/cup]
  chair:
    train: [cc0/oakChair, cc0/thonet, by/chair3, sc/chair4]
    report: [cc0/chair, by/kitchenChair, sc/chair, sc/chair3]
  table:
    surface: true
    train: [cc0/oakTable, sc/table4]
    report: [by/table, sc/round-table]
  coffee table:
    surface: true
    train: [by/coffeeTable, sc/saloon_table]
    report: [sc/coffee-table2, sc/living_room_table]
  desk:
    surface: true
    train: [by/biurko3, sc/kids_wooden_desk]
    report: [by/simpleDesk, cc0/lbDesk]
  nightstand:
    surface: true
    train: [cc0/bedsideTable2]
    report: [by/bedsideTable]
  dresser:
    surface: true
    train: [by/dresserWithDrawers, by/tvStand]
    report: [by/chest, cc0/shelves]
  counter:
    surface: true
    train: [cc0/lowerCabinet, cc0/drawersCabinet]
    report: [by/kitchenLowerCabinet, by/kitchenDrawersCabinet]
  cupboard:
    elevation: 1.45
    train: [cc0/upperCabinet]
    report: [by/kitchenUpperCabinet]
  radiator:
    elevation: 0.12
    train: [cc0/radiator1]
    report: [by/modernRadiator]
  stool:
    train: [cc0/stool2]
    report: [sc/bar_chair]
  speaker:
    train: [cc0/speaker2]
    report: [cc0/speaker3]
  teapot:
    train: [sc/teapot]
    report: [by/espressokettle]
  bag:
    train: [cc0/briefcase, cc0/handbag]
    report: [by/backpack]
  toy:
    train: [cc0/teddyBear]
    report: [by/toyTrain]
