#include "plan/built_in_surfaces.h"

#include "plan/surface_names.h"

namespace rubble {

std::span<const BuiltInSurface> built_in_surfaces() {
  // Density and friction are handbook values. Strengths are for play, and rank the surfaces as life does.
  // clang-format off
  static constexpr BuiltInSurface kSurfaces[] = {
      //           density friction bounce  crack  break  blast  toughness
      {"default",   {1000,   0.6,   0.1,     100,   300,   3000,  20000}, {20, 4000}},
      {"glass",     {2500,   0.4,   0.15,      2,     6,    200,   1000, true, Pattern::glass}, {2, 400},
       "glass crystal",
       "window pane windowpane glazing windscreen windshield mirror",
       "bottle jar flask vial potion goblet wineglass decanter bulb lightbulb aquarium gem diamond"},
      {"wood",      { 600,   0.5,   0.25,     40,   120,   1500,  15000, false, Pattern::wood}, {10, 2000},
       "wood wooden timber lumber plywood hardwood chipboard mdf osb oak pine birch maple walnut mahogany teak "
       "cedar spruce beech bamboo bark wicker",
       "plank log parquet floorboard",
       "crate barrel keg pallet tree trunk stump branch twig palm firewood campfire stick cask bucket basket trough "
       "chest coffin casket furniture table desk chair stool barstool bench pew throne bed bunk cot cradle wardrobe "
       "closet cupboard cabinet dresser drawer nightstand sideboard shelf shelves bookcase bookshelf bookshelves "
       "rack counter easel workbench pictureframe lectern piano guitar door trapdoor gate shutter frame fence "
       "palisade post pole railing ladder scaffold scaffolding beam rafter balcony porch roof deck dock pier jetty "
       "sign signpost cart wagon wheelbarrow sled boat rowboat canoe raft ship mast oar paddle catapult bow "
       "crossbow ballista trebuchet torch broom hut shack shed cabin barn stall windmill watermill watertower"},
      {"metal",     {7800,   0.45,  0.2,     600,  2000,  20000, 200000}, {20, 5000},
       "metal steel iron aluminium aluminum copper brass bronze chrome tin zinc titanium gold silver pewter",
       "metallic rust rusty rusted galvanised galvanized rebar girder",
       "anvil sword dagger knife axe blade spear mace hammer pickaxe shovel wrench crowbar shield helmet armour "
       "armor gun pistol rifle cannon cannonball chain key padlock keyring coin ingot nail screw bolt wingnut gear "
       "cog spike grate grille rail cage portcullis manhole fork spoon pan cauldron bell candlestick chandelier "
       "faucet valve",
       "car truck van bus taxi sedan suv hatchback firetruck ambulance tractor vehicle train locomotive tram "
       "aircraft airplane helicopter spaceship robot turret satellite machine engine generator boiler radiator "
       "fridge refrigerator freezer stove oven microwave toaster kettle washer dryer dishwasher locker dumpster "
       "trashcan mailbox toolbox jerrycan canister oildrum hydrant firehydrant pipe duct vent antenna lamp lantern "
       "lamppost streetlight trafficlight floorlamp tablelamp desklamp walllamp"},
      {"stone",     {2600,   0.7,   0.1,     250,   750,   7000,  60000}, {30, 6000},
       "stone rock granite marble limestone sandstone slate basalt cobble cobblestone flagstone flint obsidian",
       "boulder rocky cliff masonry",
       "gravestone tombstone headstone gravemarker plaque grave tomb crypt sarcophagus statue sculpture bust "
       "monument obelisk altar pedestal plinth fountain well pebble rubble ruin mountain cave stalagmite stalactite "
       "wall pillar column arch archway doorway stair staircase floor groundfloor foundation path corridor tunnel "
       "bridge battlement rampart building house home cottage tower castle fort fortress church chapel cathedral "
       "temple shrine"},
      {"concrete",  {2400,   0.7,   0.1,     200,   600,   6000,  50000}, {30, 6000},
       "concrete cement asphalt tarmac",
       "cinderblock breezeblock pavement sidewalk",
       "road street highway curb kerb barrier bollard bunker factory warehouse apartment garage skyscraper"},
      {"brick",     {1900,   0.7,   0.1,     120,   360,   4000,  30000, false, Pattern::brick}, {20, 5000},
       "brickwork adobe",
       "brick",
       "chimney fireplace kiln"},
      {"plaster",   { 850,   0.6,   0.05,     15,    45,    800,   4000, true}, {10, 1500},
       "plaster plasterboard drywall gypsum stucco sheetrock chalk",
       "",
       "ceiling"},
      {"ceramic",   {2300,   0.5,   0.15,      4,    12,    400,   2000, true}, {3, 600},
       "ceramic porcelain terracotta pottery earthenware stoneware clay",
       "tile",
       "vase urn amphora teapot pot flowerpot planter jug pitcher mug cup bowl dish plate saucer toilet sink "
       "washbasin bathtub shower"},
      {"plastic",   {1100,   0.35,  0.35,     25,    75,   1000,  10000}, {5, 1000},
       "plastic pvc acrylic vinyl nylon polymer resin plexiglass perspex fibreglass fiberglass",
       "",
       "toy candle trafficcone keyboard laptop computer monitor television phone telephone radio speaker printer"},
      {"rubber",    {1100,   0.9,   0.7,     400,  1200,  10000, 100000}, {20, 3000},
       "rubber latex silicone",
       "tyre tire",
       "hose"},
      {"fabric",    { 300,   0.8,   0.02,     20,    60,    500,   5000}, {20, 2000},
       "fabric cloth canvas cotton linen wool silk velvet leather denim burlap textile",
       "carpet rug rope curtain sail",
       "banner flag cushion pillow tent sofa couch armchair ottoman mattress blanket towel doormat awning parasol "
       "umbrella sack bag backpack suitcase bedroll"},
      {"cardboard", { 150,   0.55,  0.05,      5,    15,    200,   1500, true}, {5, 800},
       "cardboard paper carton styrofoam polystyrene foam",
       "",
       "book scroll newspaper magazine parcel"},
      {"ice",       { 917,   0.05,  0.1,      10,    30,    600,   3000, true}, {5, 1000},
       "ice", "icicle icy glacier iceberg"},
      {"snow",      { 350,   0.3,   0,         3,     9,    150,    500, true}, {10, 1500},
       "snow",
       "snowman",
       "snowball igloo"},
      {"earth",     {1600,   0.8,   0.02,     40,   120,   1500,   8000}, {30, 4000},
       "earth dirt soil mud sand gravel",
       "grass turf sandbag",
       "ground terrain lawn landscape meadow hill dune"},
      {"foliage",   { 200,   0.7,   0.02,      5,    15,    200,   1500, true}, {10, 1500},
       "foliage leaf leaves straw hay thatch",
       "hedge bush shrub",
       "plant houseplant flower fern vine ivy reed weed moss cactus mushroom pumpkin waterlily waterplant wheat "
       "corn crop haystack"},
      {"bone",      {1800,   0.45,  0.2,      30,    90,   1200,  10000}, {5, 1500},
       "bone ivory",
       "",
       "skull skeleton ribcage tusk antler"},
  };
  // clang-format on
  return kSurfaces;
}

std::vector<std::string> built_in_surface_names() {
  std::vector<std::string> names;
  for (const BuiltInSurface& surface : built_in_surfaces()) names.emplace_back(surface.name);
  return names;
}

}  // namespace rubble
